"""The rules: pure and synchronous, with no I/O, clock, randomness or logging."""
