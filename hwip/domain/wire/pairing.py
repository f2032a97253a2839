"""Pairing as the relay sees it. It carries the proofs and can neither check nor make them."""

from typing import Literal

from attrs import field, frozen

from hwip.domain.wire.route import Nothing, Route, Scope

INVITE_SECONDS = 600

Role = Literal["phone", "computer"]
"""A phone is anything that answers questions, a desktop browser and `hwip inbox` included."""


@frozen(kw_only=True)
class Identity:
    device_id: str
    role: Role
    public_key: str
    signing_key: str | None = None
    """Absent for an official app that the user confirmed by its fingerprint."""
    name: str


@frozen(kw_only=True)
class Offer:
    role: Role
    """What the newcomer may be."""
    inviter: Identity
    proof: str


@frozen(kw_only=True)
class Claim:
    device: Identity
    type: str
    capabilities: tuple[str, ...] = ()
    proof: str


@frozen(kw_only=True)
class CreateInvite:
    ticket_hash: str
    offer: Offer


@frozen(kw_only=True)
class Invite:
    invite_id: str
    expires_at: str
    public_url: str | None = None
    """Where other devices reach this relay, if its operator said."""
    claim: Claim | None = None


@frozen(kw_only=True)
class InviteRef:
    invite_id: str


@frozen(kw_only=True)
class OpenInvite:
    ticket: str = field(repr=False)


@frozen(kw_only=True)
class ClaimInvite:
    ticket: str = field(repr=False)
    api_key: str = field(repr=False)
    """Drawn by the newcomer, so a claim whose reply was lost can be repeated."""
    claim: Claim


@frozen(kw_only=True)
class Claimed:
    hook_id: str


CREATE_INVITE = Route("POST", "/invites", CreateInvite, Invite, Scope.DEVICE_INVITE)
READ_INVITE = Route("GET", "/invites/{invite_id}", InviteRef, Invite, Scope.DEVICE_INVITE)
DELETE_INVITE = Route("DELETE", "/invites/{invite_id}", InviteRef, Nothing, Scope.DEVICE_INVITE)
OPEN_INVITE = Route("POST", "/pairing/open", OpenInvite, Offer, public=True)
CLAIM_INVITE = Route("POST", "/pairing/claim", ClaimInvite, Claimed, public=True)
