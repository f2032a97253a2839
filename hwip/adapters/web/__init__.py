"""The phone's web app: static files that any host can serve, with no build step."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
