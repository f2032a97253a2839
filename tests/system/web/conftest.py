import pytest

from tests.support.browser import chromium, computer, new_phone, page
from tests.support.tmux import TmuxServer

__all__ = ["chromium", "computer", "new_phone", "page", "tmux"]


@pytest.fixture
def tmux(monkeypatch):
    with TmuxServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
