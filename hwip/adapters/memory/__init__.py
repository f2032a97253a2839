"""Fakes for the ports: no network, files or waiting."""
