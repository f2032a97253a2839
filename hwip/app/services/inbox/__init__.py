"""The phone's role: show what arrives, and see that an answer gets to the relay."""
