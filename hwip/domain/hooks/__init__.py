"""Agents' hooks: the events that they send, the cards that those become, and the replies."""
