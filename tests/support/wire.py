"""Requests for the relay's tests. The relay cannot open an envelope, so these need not be real."""

import base64
import hashlib
import secrets

import anyio
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hwip.domain.errors import Refused
from hwip.domain.wire.asks import Respond, Trigger
from hwip.domain.wire.files import Envelope
from hwip.domain.wire.frames import Frame
from hwip.domain.wire.pairing import Claim, ClaimInvite, CreateInvite, Identity, Offer
from hwip.domain.wire.pushes import COMMAND, Send

COMPUTER = "dev_listener_0a1b2c3d"
PHONE = "dev_ios_0a1b2c3d"


def public_key(number=1):
    key = ec.derive_private_key(number, ec.SECP256R1()).public_key()
    der = key.public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return base64.b64encode(der).decode()


def sealed_for(*devices, body="sealed"):
    slots = dict.fromkeys(devices, "slot")
    return {"body": body, "sender_public_key": public_key(), "device_key_map": slots}


def note(title="note", **others):
    return Send(**{"type": "note", "title": title} | others)


def command(target=COMPUTER):
    return Send(
        type=COMMAND,
        is_encrypted=True,
        target_device_id=target,
        agent_session_name="hwip-api",
        **sealed_for(target),
    )


def question(hook_id, *phones, **others):
    usual = {"hook_id": hook_id, "is_encrypted": True, "timeout": 60}
    return Trigger(**usual | sealed_for(*phones or [PHONE]) | others)


def answer(ref, body="yes", **others):
    sealed = Envelope(**sealed_for(COMPUTER, body=body))
    return Respond(hook_id=ref.hook_id, event_id=ref.event_id, sealed=sealed, **others)


def identity(device_id, role):
    return Identity(device_id=device_id, role=role, public_key=public_key(2), name="Pixel")


def invitation(ticket, role="phone"):
    return CreateInvite(
        ticket_hash=hashlib.sha256(ticket.encode()).hexdigest(),
        offer=Offer(role=role, inviter=identity(COMPUTER, "computer"), proof="offered"),
    )


def claim(ticket, device_id=PHONE, role="phone"):
    return ClaimInvite(
        ticket=ticket,
        api_key="ak_" + secrets.token_urlsafe(32),
        claim=Claim(
            device=identity(device_id, role),
            type="ios",
            capabilities=("hwip-inbox-v1",),
            proof="claimed",
        ),
    )


async def refusal(call):
    """The status and code with which the relay refuses `call`."""
    with pytest.raises(Refused) as refused:
        await call
    return refused.value.status, refused.value.code


async def next_frame(socket, *kinds):
    with anyio.fail_after(20):
        while (frame := await socket.receive()).type not in kinds:
            pass
    return frame


async def frames_so_far(socket):
    """All that one node had sent before now: its pong comes after them."""
    await socket.send(Frame("ping"))
    frames = []
    with anyio.fail_after(20):
        while (frame := await socket.receive()).type != "pong":
            frames.append(frame)
    return frames
