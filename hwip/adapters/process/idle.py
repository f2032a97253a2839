"""How long this computer's keyboard and mouse have been still."""

import re
import subprocess


def macos_idle_seconds(ioreg: str = "/usr/sbin/ioreg") -> float | None:
    command = [ioreg, "-r", "-d", "1", "-c", "IOHIDSystem"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return None
    nanoseconds = re.search(rb'"HIDIdleTime" = (\d+)', done.stdout)
    return int(nanoseconds[1]) / 1e9 if nanoseconds else None
