"""The rules of a work room and its board."""
