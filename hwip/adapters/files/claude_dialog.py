"""Whether Claude Code is showing a dialog, from the status file that it keeps for each process.

A hook gets no other sign of "Yes" at the desk until the tool has finished. The file is not a
documented interface, so it is only ever a reason to leave a prompt to the desk.
"""

import json
import os
from pathlib import Path


def dialog_showing(session_id: str) -> bool | None:
    """None if this version does not say."""
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "sessions")
    try:
        record = json.loads((folder / f"{int(os.environ.get('CLAUDE_PID', ''))}.json").read_bytes())
    except (OSError, ValueError):
        return None
    match record:
        case {"sessionId": str(its_id), "status": str(status)} if its_id == session_id:
            return status == "waiting"
    return None
