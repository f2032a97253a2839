"""Keys, envelopes and sealed files. Nothing that the relay is made of imports this."""
