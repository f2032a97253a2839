"""The routes, messages and codec that client and relay share."""
