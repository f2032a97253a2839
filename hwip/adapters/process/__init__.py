"""This machine: its clock, and the programs that Hwip runs."""
