"""Use cases, commands, and the composition roots that give them their adapters."""
