"""Real clients and real relay processes, with seeded faults between and beneath them."""
