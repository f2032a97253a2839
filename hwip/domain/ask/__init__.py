"""A question, its answer, and every step between them."""
