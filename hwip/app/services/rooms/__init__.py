"""A seat in work rooms. The relay's side is in `relay`."""
