"""The roles that adapters play. A docstring here is a contract."""
