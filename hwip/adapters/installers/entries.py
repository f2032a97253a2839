"""Hwip's entries in a client's settings: how to recognise, merge and drop them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from hwip.adapters.installers.steps import Settings, Unusable

SERVER = "hwip"

# A user's own `hwip notify` hook has no --auto, and stays.
_OUR_COMMAND = re.compile(
    r"""@hwip/cli|^(?:(?:'[^']*/hwip'|"[^"]*/hwip"|(?:\S*/)?hwip)|.*\s-m\shwip)
        \s+(?:hook\s|remote-hook\s|notify\s.*--auto\b)""",
    re.VERBOSE,
)


def table(settings: Settings, *keys: str) -> Settings:
    """The object under these keys, created if need be."""
    for key in keys:
        if settings.get(key) is None:
            settings[key] = {}
        settings = settings[key]
        if not isinstance(settings, dict):
            raise Unusable(f'has a "{key}" that is not an object')
    return settings


def array(settings: Settings, key: str) -> list[Any]:
    if settings.get(key) is None:
        settings[key] = []
    if not isinstance(found := settings[key], list):
        raise Unusable(f'has a "{key}" that is not a list')
    return found


def extend(settings: Settings, key: str, items: Iterable[str]) -> None:
    present = array(settings, key)
    present += [item for item in items if item not in present]


def our_server(settings: Settings, key: str) -> Settings:
    """The entry to fill in. The Node server's, under any name, becomes it with the user's keys."""
    servers = table(settings, key)
    for name in _our_servers(servers):
        if name != SERVER:
            servers[SERVER] = table(servers, name) | table(servers, SERVER)
            del servers[name]
    return table(servers, SERVER)


def has_server(settings: Settings, key: str) -> bool:
    return bool(_our_servers(settings.get(key)))


def drop_server(settings: Settings, key: str) -> None:
    for name in _our_servers(settings.get(key)):
        del settings[key][name]
        _prune(settings, key)


def put_hooks(settings: Settings, wanted: Mapping[str, Settings]) -> None:
    """Leave exactly one of our hooks on each event in `wanted`, and none on any other.

    A value is a handler, or a group with one handler in `hooks`. An earlier one is replaced where
    it stands, because Codex remembers by position which hooks the user trusts.
    """
    if not wanted and not isinstance(settings.get("hooks"), dict):
        return
    events = table(settings, "hooks")
    for event in {**events, **wanted}:
        ours = wanted.get(event)
        if not ours and not isinstance(events[event], list):
            continue
        present, kept = array(events, event), []
        for entry in present:
            if (others := _without_ours(entry)) is not None or entry is None:
                kept.append(others)
            elif ours:
                kept.append(ours)
                ours = None
        events[event] = [*kept, ours] if ours else kept
        if present:
            _prune(events, event)
            if not wanted:
                _prune(settings, "hooks")


def drop_items(settings: Settings, section: str, key: str, items: Iterable[str]) -> None:
    holder = settings.get(section)
    if isinstance(holder, dict) and isinstance(present := holder.get(key), list):
        unwanted = list(items)
        holder[key] = [item for item in present if item not in unwanted]
        if present:
            _prune(holder, key)
            _prune(settings, section)


def _our_servers(servers: object) -> list[str]:
    if not isinstance(servers, dict):
        return []
    return [
        name
        for name, entry in servers.items()
        if name == SERVER
        or (isinstance(entry, dict) and "@hwip/" in f"{entry.get('command')} {entry.get('args')}")
    ]


def _without_ours(entry: Any) -> Any:
    """None if all of it is ours."""
    if not isinstance(entry, dict):
        return entry
    if isinstance(handlers := entry.get("hooks"), list) and handlers:
        others = [handler for handler in handlers if not _is_ours(handler)]
        return entry | {"hooks": others} if others else None
    return None if _is_ours(entry) else entry


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(
        str(handler.get("name")).startswith("hwip-")
        or _OUR_COMMAND.search(str(handler.get("command")))
    )


def _prune(holder: Settings, key: str) -> None:
    if not holder[key]:
        del holder[key]
