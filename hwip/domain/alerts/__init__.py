"""Alerts: what makes a phone buzz, and where the relay may send it."""
