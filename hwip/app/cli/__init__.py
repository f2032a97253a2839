"""The `hwip` command: each module parses, calls a service and prints."""
