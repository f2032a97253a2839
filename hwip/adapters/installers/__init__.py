"""Other programs' settings: what Hwip adds to each, and editors that change nothing else."""
