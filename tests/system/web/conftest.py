from tests.support.browser import chromium, computer, new_phone, page
from tests.support.tmux import tmux

__all__ = ["chromium", "computer", "new_phone", "page", "tmux"]
