"""What an agent or a script does: ask, notify and send files."""
