"""Every command, where it lives and its line in `hwip --help`. None is imported until it runs."""

from typing import NamedTuple


class Entry(NamedTuple):
    module: str
    """Inside `hwip.app.cli`."""
    attribute: str
    summary: str = ""
    """Without one, the name is an alias and is not listed."""


_OTHER_AGENTS = (
    *("claude", "pi", "opencode", "hermes", "kimi", "grok", "qwen", "auggie", "kilo", "copilot"),
    *("droid", "cursor", "cursor-agent", "antigravity", "agy", "kiro", "kiro-cli"),
)

SECTIONS: dict[str, dict[str, Entry]] = {
    "Set up": {
        "up": Entry("up", "up", "Run your own relay and pair a phone."),
        "pair": Entry("pair", "pair", "Invite another phone, browser or computer."),
        "join": Entry("pair", "join", "Add this computer to an account, with an invite."),
        "login": Entry("login", "login", "Sign in to the hosted service instead."),
        "install": Entry("install", "install", "Wire Hwip into your coding agents."),
        "setup": Entry("install", "install"),
        "uninstall": Entry("install", "uninstall", "Take it out of them again."),
        "doctor": Entry("doctor", "doctor", "Check everything, and print each fix."),
        "verify": Entry("doctor", "doctor"),
        "test": Entry("notify", "test", "Send a test notification."),
        "completion": Entry("completion", "completion", "Print a shell's tab completion."),
    },
    "Reach your phone": {
        "ask": Entry("ask", "ask", "Ask a question and wait for the answer."),
        "notify": Entry("notify", "notify", "Send a notification."),
        "file": Entry("transfer", "file", "Send files."),
        "clip": Entry("transfer", "clip", "Send text for the clipboard."),
        "watch": Entry("watch", "watch", "Run a command, then say how it ended."),
        "list": Entry("feed", "list_", "Show recent pushes."),
        "dismiss": Entry("feed", "dismiss", "Mark one push, or all, as read."),
        "channel": Entry("channel", "channel", "List, create and follow channels."),
    },
    "Devices": {
        "devices": Entry("devices", "devices", "List devices, or revoke one."),
        "trust": Entry("devices", "trust", "Show or change the pinned keys."),
        "inbox": Entry("inbox", "inbox", "Be the phone, in a terminal."),
        "doorbell": Entry("doorbell", "doorbell", "Ring an ntfy topic or a webhook."),
    },
    "Agents": {
        "away": Entry("away", "away", "Choose when prompts go to the phone."),
        "mute": Entry("away", "mute", "Silence or unsilence this project."),
        "push-mode": Entry("away", "push_mode", "Choose which turns end with a notification."),
        "cc": Entry("wrappers", "wrapper", "Run Claude Code where the phone can reach it."),
        "codex": Entry("wrappers", "wrapper", "The same for Codex."),
        "gemini": Entry("wrappers", "wrapper", "The same for Gemini CLI; other agents work too."),
        **dict.fromkeys(_OTHER_AGENTS, Entry("wrappers", "wrapper")),
        "sh": Entry("wrappers", "sh", "The same for a shell."),
        "agent": Entry("agent", "agent", "List, read and write to agent sessions."),
        "send": Entry("agent", "send"),
        "rename": Entry("agent", "rename", "Name this session."),
        "listener": Entry("listener", "listener", "Type the phone's messages into sessions."),
        "ask-context": Entry("ask_context", "ask_context", "The diff and screen sent with asks."),
        "room": Entry("room", "room", "Work rooms shared by people and agents."),
    },
    "Run by agents and servers": {
        "mcp": Entry("mcp", "mcp", "The MCP server, on stdin and stdout."),
        "hook": Entry("away", "hook", "Handle an agent's hook event."),
        "remote-hook": Entry("away", "remote_hook", "Tell an agent that a prompt is remote."),
        "relay": Entry("relay", "relay", "Run and administer a relay for a team."),
        "app": Entry("app", "app", "Export the web app, to host it elsewhere."),
    },
}

COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
