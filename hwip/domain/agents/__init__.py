"""Agent sessions: which there are, what state they are in, and what may be typed into them."""
