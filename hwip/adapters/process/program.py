"""Where this installation's `hwip` command is, whatever PATH says."""

import os
import sys
import sysconfig
from pathlib import Path


def own_command() -> list[str]:
    """The words that run it: its script's full path, wherever there is one."""
    folders = [
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    ]
    for folder in folders:
        if os.access(script := Path(folder, "hwip"), os.X_OK):
            return [str(script)]
    # Without -P, a folder named hwip in the user's repository would be run in our place.
    return [sys.executable, "-P", "-c", "from hwip.app.entry import hwip; hwip()"]
