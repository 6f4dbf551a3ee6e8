"""Jobs on other machines, through Celery and RabbitMQ.

RabbitMQ takes back a message that stays unacknowledged for half an hour, and an analysis can take much longer. So the
Celery task only hands its job to a free worker, and is acknowledged at once. From then on the worker's heartbeats tell
the watcher that the job is alive, and when they stop the watcher offers it again.
"""
