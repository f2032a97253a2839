"""`python -m hwip` is the `hwip` command."""

from hwip.app.entry import hwip

hwip()
