"""The relay's store: one schema in SQLAlchemy Core, on SQLite or PostgreSQL."""
