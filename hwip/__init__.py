"""Let a coding agent ask you on your phone, end-to-end encrypted."""

__version__ = "0.1.0"
