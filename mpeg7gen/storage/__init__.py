"""Files in a folder or a bucket, for the layers that must not care which."""
