"""The versions that every description records."""

TOOL_VERSION = "0.3.0"

# Raised only when an existing description needs an upgrade step before it can be read.
FORMAT_VERSION = 1
FOREIGN_FORMAT = 0  # that of a description which another system wrote
