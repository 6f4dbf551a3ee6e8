from tests.servers import bucket, moto, seaweed  # noqa: F401
