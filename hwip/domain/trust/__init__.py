"""Whom to seal for and whom to believe: pins, pairing, the roster and signatures."""
