"""What may leave this computer."""
