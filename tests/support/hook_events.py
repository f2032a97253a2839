"""Hook events, in the shapes that Claude Code 2.1, Codex 0.177 and Gemini CLI 0.72 send."""

RULE = {
    "type": "addRules",
    "rules": [{"toolName": "Bash", "ruleContent": "npm test *"}],
    "behavior": "allow",
    "destination": "localSettings",
}
DATABASE = {
    "question": "Which database?",
    "header": "Database",
    "multiSelect": False,
    "options": [
        {"label": "SQLite", "description": "One file"},
        {"label": "Postgres", "description": ""},
    ],
}
CHECKS = {
    "question": "Which checks?",
    "header": "Checks",
    "multiSelect": True,
    "options": [{"label": "Lint"}, {"label": "Types"}, {"label": "Tests"}],
}


def event(name, **more):
    common = {
        "session_id": "50c41629-d811",
        "transcript_path": "/nowhere.jsonl",
        "cwd": "/src/shop",
    }
    return common | {"permission_mode": "default", "hook_event_name": name} | more


def permission(command="npm test", **more):
    tool_input = {"command": command, "description": "Run the tests"}
    return event("PermissionRequest", **{"tool_name": "Bash", "tool_input": tool_input} | more)


def questions(*asked, name="PermissionRequest"):
    return event(name, tool_name="AskUserQuestion", tool_input={"questions": list(asked)})


def ran(command="npm test", **more):
    tool = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"}
    return event("PostToolUse", **tool | {"tool_response": {"stdout": "ok"}} | more)


def stop(message="All done.", **more):
    fields = {"stop_hook_active": False, "last_assistant_message": message, "background_tasks": []}
    return event("Stop", **fields | more)


def notification(kind="permission_prompt"):
    return event("Notification", message="Claude needs your permission", notification_type=kind)


def decision(**fields):
    return {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": fields}}
