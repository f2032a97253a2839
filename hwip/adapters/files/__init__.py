"""What Hwip keeps on this machine's disk."""
