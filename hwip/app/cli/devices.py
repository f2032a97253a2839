"""`hwip devices` and `hwip trust`."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import click

from hwip.adapters.files.keys import FileKeyStore
from hwip.adapters.files.paths import hwip_home
from hwip.adapters.files.pins import FilePinStore
from hwip.adapters.files.store import FileStore
from hwip.adapters.http.api import open_http_api
from hwip.app.cli import frame
from hwip.app.library import courier_for
from hwip.app.program import runnable
from hwip.app.services import pairing
from hwip.app.services.courier import Courier
from hwip.domain.errors import Code, HwipError
from hwip.domain.sealing.keys import fingerprint, is_valid
from hwip.domain.trust.circle import Circle
from hwip.domain.trust.pins import display_name
from hwip.domain.trust.roster import Roster, describe
from hwip.domain.wire import codec
from hwip.domain.wire.devices import Device

T = TypeVar("T")


@click.group(invoke_without_command=True)
@click.pass_context
def devices(context: click.Context) -> None:
    """List the account's devices, with fingerprint, trust and when each was last seen."""
    if context.invoked_subcommand:
        return

    async def work(courier: Courier) -> tuple[Circle, tuple[str, ...]]:
        return await courier.survey(), await courier.take_notices()

    circle, notices = _with_courier(work)
    rows = [_row(circle, device) for device in circle.devices]
    # The relay can leave a device out of its list, but must not be able to hide it from revoking.
    rows += [
        _row(
            circle,
            Device(
                device_id=i.device_id, nickname=i.name, public_key=i.public_key, type="unlisted"
            ),
        )
        for i in circle.roster.identities
        if not circle.listed(i.device_id)
    ]
    frame.show(
        {"devices": rows},
        "\n".join(map(_lines, rows)) or runnable("None yet. Run `hwip pair`."),
    )
    for notice in notices:
        frame.warn(notice)


@devices.command()
@click.argument("device_id", metavar="ID")
def revoke(device_id: str) -> None:
    """Remove a device. It can no longer read, answer or send, and must pair again to return."""
    added = _with_courier(lambda courier: pairing.revoke(courier, device_id))
    frame.show({"revoked": True, "deviceId": device_id}, f"Revoked {device_id}.")
    for identity in added:
        frame.warn(
            f"it had added {describe(identity)}, which stays verified. Revoke that too if it is not yours."
        )


@click.command()
@click.argument("device_id", metavar="[ID]", required=False)
@click.option("--reset", is_flag=True, help="Forget every pin. Paired devices stay verified.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def trust(device_id: str | None, reset: bool, yes: bool) -> None:
    """Show the pinned keys, or verify the device ID after comparing its fingerprint.

    In strict mode only verified devices get your messages. Pairing verifies too.
    """
    if reset and device_id:
        raise click.UsageError("Give an ID or --reset, not both.")
    if reset:
        frame.confirm("Forget every pinned key?", yes)
        frame.run(FilePinStore(hwip_home()).reset)
        frame.say("The pins are gone. Each listed key is pinned again at the next send.")
    elif device_id:
        _verify(device_id, yes)
    else:
        frame.run(_show_pins)


def _verify(device_id: str, yes: bool) -> None:
    circle = _with_courier(Courier.survey)
    device = next((d for d in circle.others() if d.device_id == device_id), None)
    if device is None:
        hint = "`hwip devices` lists them."
        raise HwipError(Code.NOT_FOUND, "no other device with that id lists a key", hint)
    frame.say(
        f"{display_name(device.nickname) or device_id}\n  {fingerprint(device.public_key or '')}"
    )
    frame.confirm("Does that device's own screen show the same fingerprint?", yes)
    _with_courier(lambda courier: pairing.confirm(courier, circle, device))
    frame.say(f"Verified {device_id}.")


async def _show_pins() -> None:
    own = (await FileKeyStore(hwip_home()).load_or_create()).sealing.public
    frame.say(f"This computer\n  {fingerprint(own)}")
    store = FilePinStore(hwip_home())
    pins, roster = await store.load(), await FileStore(hwip_home() / "roster.json", Roster).load()
    keys = {id_: pin.public_key for id_, pin in pins.devices.items()}
    for id_, key in (
        {m.identity.device_id: m.identity.public_key for m in roster.members} | keys
    ).items():
        member = roster.member(id_)
        standing = "verified" if member and member.public_key == key else "pinned"
        frame.say(
            f"{id_} ({'revoked' if roster.has_revoked_key(key) else standing})\n  {fingerprint(key)}"
        )
    if not keys and not roster.members:
        frame.say("No device is pinned yet.")
    for change in pins.changes:
        frame.warn(change.notice)


def _with_courier(work: Callable[[Courier], Awaitable[T]]) -> T:
    config = frame.config()

    async def connected() -> T:
        async with open_http_api(config) as api:
            return await work(courier_for(config, api, shows_notices=frame.at_terminal()))

    return frame.run(connected)


def _row(circle: Circle, device: Device) -> dict[str, object]:
    key = device.public_key if is_valid(device.public_key) else None
    if device.device_id == circle.device_id and key == circle.keys.sealing.public:
        standing = "self"
    elif circle.verified(device):
        standing = "verified"
    elif key and circle.roster.has_revoked_key(key):
        standing = "revoked"
    else:
        standing = "changed" if circle.roster.member(device.device_id) else "unverified"
    member = circle.verified(device)
    name = {"nickname": member.name} if member else {}
    row: dict[str, object] = codec.unstructure(device)
    return row | name | {"fingerprint": key and fingerprint(key), "trust": standing}


def _lines(row: dict[str, object]) -> str:
    seen = "online" if row.get("isOnline") else f"last seen {row.get('lastSeenAt', 'never')}"
    standing = {"self": "this computer", "changed": "KEY CHANGED"}.get(
        str(row["trust"]), row["trust"]
    )
    facts = ", ".join(
        display_name(str(fact)) for fact in (row.get("type", "device"), standing, seen)
    )
    head = f"{display_name(str(row.get('nickname') or 'Unnamed'))} ({facts})"
    return f"{head}\n  {display_name(str(row['deviceId']))}  {row['fingerprint'] or 'no key'}"
