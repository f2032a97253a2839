"""The phone's role: show what arrives, and see that an answer gets to the relay."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import PurePath

import anyio
from attrs import evolve

from hwip.app.services.client.sending import media_type
from hwip.app.services.courier import Courier
from hwip.app.services.parcels import Parcel, save_files, upload
from hwip.app.services.waker import Waker, Watch
from hwip.domain.errors import Code, HwipError, is_transient
from hwip.domain.gates.sending import Audience, check_body_size
from hwip.domain.inbox import Arrival, Card, InboxState, Outgoing, Update, card_for, closing
from hwip.domain.sealing.envelope import Unreadable
from hwip.domain.sealing.files import needs_chunks, padme
from hwip.domain.text import iso_time, one_line
from hwip.domain.trust.circle import Circle, Opened
from hwip.domain.wire.asks import CANCEL, RESPOND, AskStatus, EventRef, Respond
from hwip.domain.wire.files import MAX_FILES_PER_PUSH
from hwip.domain.wire.frames import FrameType
from hwip.domain.wire.pushes import COMMAND, READ_FEED, READ_PUSH, FeedQuery, Push, PushRef
from hwip.ports.files import Files
from hwip.ports.trust import Store

_WAKING = {
    FrameType.PUSH_NEW,
    FrameType.FEED_CHANGED,
    FrameType.DEVICES_CHANGED,
    FrameType.RESPONDED,
    FrameType.CANCELLED,
}
# Questions wait behind a download, so one that fails is put off instead of waited for.
_DOWNLOAD_PAUSES = (0.5,)
_REFETCH_SECONDS = 10


class Inbox:
    def __init__(
        self,
        courier: Courier,
        waker: Waker,
        files: Files,
        state: Store[InboxState],
        show: Callable[[Arrival | Update], object],
    ) -> None:
        self._courier, self._waker, self._files, self._state = courier, waker, files, state
        self._clock, self._api, self._show = courier.clock, courier.api, show
        self._circle: Circle | None = None
        self._watch: Watch | None = None
        self._cards: dict[str, Card] = {}
        self._settled: set[str] = set()
        """Questions that this run has answered, closed or refused, and will not show again."""
        self._unclosed: set[str] = set()
        """Those answered here whose ending has not been shown: another device may have won."""
        self._unacknowledged: set[str] = set()
        self._reachable = True
        self._refetch_at = 0.0
        self._started = anyio.Event()

    async def run(self) -> None:
        """Until cancelled. Raises only when retrying cannot help, as after a revocation."""
        from_start, failures = True, 0
        with self._waker.watch(lambda frame: frame.type in _WAKING) as self._watch:
            while True:
                try:
                    await self._deliver()
                    await self._catch_up(from_start)
                    await self._refetch()
                    from_start, failures = False, 0
                except HwipError as error:
                    if not is_transient(error):
                        raise
                    failures += 1
                self._note_reachable(failures == 0)
                self._expire()
                self._started.set()
                pause = (
                    min(2.0 ** min(failures - 1, 4), 10)
                    if failures
                    else 10
                    if self._waker.live
                    else 1
                )
                closes = (card.closes_at - self._clock.now() for card in self._cards.values())
                await self._watch.sleep(min([pause, *closes]))

    async def answer(
        self,
        id: str,
        *,
        action_id: str | None = None,
        text: str | None = None,
        paths: Sequence[str] = (),
        exits: bool = False,
    ) -> None:
        """Seal and store an answer. `run` delivers it, now or when the relay is back."""
        await self._started.wait()
        card, circle = self._card(id)
        message = card.reply(action_id, text, files=bool(paths), exits=exits)
        audience = Audience(recipients=card.asker, all_ours=True)
        with ExitStack() as opened:
            names = [PurePath(path).name for path in paths]
            sources = [opened.enter_context(self._files.open(path)) for path in paths]
            if len(paths) > MAX_FILES_PER_PUSH or any(needs_chunks(padme(s.size)) for s in sources):
                raise HwipError(
                    Code.FILE_TOO_LARGE, "an answer takes five files of under 50 MiB each"
                )
            uploads = [
                await upload(
                    self._courier, circle, audience, Parcel(name, media_type(name), source)
                )
                for name, source in zip(names, sources, strict=True)
            ]
        message = evolve(message, files=tuple(meta for _, meta in uploads) or None)
        sealed = self._courier.seal(
            circle, message, card.asker, question=card.opened.digest
        ).envelope
        check_body_size(sealed.body)
        request = Respond(
            hook_id=card.status.hook_id,
            event_id=card.status.event_id,
            sealed=sealed,
            files=tuple(reference for reference, _ in uploads) or None,
        )
        outgoing = Outgoing(id=id, request=request)
        await self._state.update(lambda state: evolve(state, outbox=(*state.outbox, outgoing)))
        self._settle(id)
        self._unclosed.add(id)
        if not self._reachable:
            self._show(
                Update(event="queued", id=id, message="Kept. It goes when the relay is back.")
            )
        if self._watch:
            self._watch.wake()

    async def close(self, id: str) -> None:
        """End a question without an answer."""
        status = self._card(id)[0].status
        await self._api.call(CANCEL, EventRef(hook_id=status.hook_id, event_id=status.event_id))

    def _card(self, id: str) -> tuple[Card, Circle]:
        self._expire()
        if id not in self._cards or self._circle is None:
            raise HwipError(Code.EVENT_NOT_PENDING, "no open question has that id")
        return self._cards[id], self._circle

    def _settle(self, id: str) -> Card | None:
        self._settled.add(id)
        return self._cards.pop(id, None)

    def _expire(self) -> None:
        for id, card in list(self._cards.items()):
            if self._circle and (ending := card.ending(id, self._circle, self._clock.now())):
                self._settle(id)
                self._show(ending)

    def _note_reachable(self, reachable: bool) -> None:
        if reachable != self._reachable:
            self._reachable = reachable
            words = (
                "The relay is back." if reachable else "The relay is unreachable. Answers are kept."
            )
            self._show(Update(event="notice", message=words))

    async def _deliver(self) -> None:
        for outgoing in (await self._state.load()).outbox:
            try:
                await self._api.call(RESPOND, outgoing.request)
                self._unacknowledged.add(outgoing.id)
                update = Update(event="sent", id=outgoing.id, message="Sent.")
            except HwipError as error:
                if is_transient(error):
                    raise
                message = f"Your answer was not taken: {error.message}"
                update = Update(event="refused", id=outgoing.id, message=message)
            await self._state.update(lambda state: evolve(state, outbox=state.outbox[1:]))
            self._show(update)

    async def _catch_up(self, from_start: bool) -> None:
        """Read on from the stored cursor. Open questions behind it are shown again at a start."""
        after = (await self._state.load()).revision
        if from_start and after is not None:
            feed = await self._api.call(READ_FEED, FeedQuery())
            await self._take([push for push in reversed(feed.pushes) if push.ask], feed.now)
        while True:
            feed = await self._api.call(READ_FEED, FeedQuery(after=after))
            fresh = after is None or feed.reset
            await self._take(feed.pushes[::-1] if fresh else feed.pushes, feed.now)
            await self._state.update(lambda state, at=feed.revision: evolve(state, revision=at))  # type: ignore[misc]
            if fresh or not feed.has_more or feed.revision == after:
                return
            after = feed.revision

    async def _refetch(self) -> None:
        """Try the pushes that were put off, in turn, until one fails again."""
        if self._clock.now() < self._refetch_at:
            return
        for id in (await self._state.load()).unfetched:
            try:
                pushes: tuple[Push, ...] = (await self._api.call(READ_PUSH, PushRef(push_id=id)),)
            except HwipError as error:
                if error.code != Code.NOT_FOUND:
                    raise
                pushes = ()
            await self._take(pushes, iso_time(self._clock.now()))
            if self._clock.now() < self._refetch_at:
                return
            await self._state.update(partial(InboxState.without_unfetched, push_id=id))

    async def _take(self, pushes: Sequence[Push], relay_now: str) -> None:
        # After the feed, so that a sender who joined a moment ago is already known.
        self._circle = circle = await self._courier.survey()
        for push in pushes:
            try:
                if push.ask:
                    await self._take_question(push, push.ask, circle, relay_now)
                elif push.type != COMMAND and not push.dismissed:
                    await self._take_note(push, circle)
            except HwipError as error:
                if error.code not in (Code.UNREADABLE_MESSAGE, Code.INVALID_INPUT):
                    raise
                self._settle(push.push_id)
                message = f"A message was not shown: {error.message}. Check `hwip devices`."
                self._show(Update(event="refused", id=push.push_id, message=message))
            circle = self._circle = evolve(circle, roster=await self._courier.roster.load())
        for notice in await self._courier.take_notices():
            self._show(Update(event="notice", message=notice))

    async def _take_question(
        self, push: Push, status: AskStatus, circle: Circle, relay_now: str
    ) -> None:
        id = push.push_id
        if status.status != "pending":
            return self._take_ending(id, status, circle)
        if (
            id in self._cards
            or id in self._settled
            or not (opened := await self._open(push, circle))
        ):
            return None
        card = card_for(opened, status, circle, relay_now, self._clock.now())
        await self._remember(push, opened)
        self._cards[id], label = card, opened.message.ask
        arrival = evolve(
            _arrival(push, opened),
            event="question",
            actions=(label and label.actions) or (),
            placeholder=label.placeholder if label else None,
            seconds_left=round(card.closes_at - self._clock.now()),
            context=opened.message.context,
        )
        self._show(arrival)
        return None

    def _take_ending(self, id: str, status: AskStatus, circle: Circle) -> None:
        if self._settle(id) or id in self._unclosed:
            self._unclosed.discard(id)
            self._show(closing(id, status, circle))
        if (
            id in self._unacknowledged
            and status.accepted is not None
            and status.ended_by == circle.device_id
        ):
            self._unacknowledged.remove(id)
            if status.accepted:
                self._show(Update(event="received", id=id, message="The agent has it."))
            else:
                self._show(
                    Update(
                        event="refused", id=id, message="The agent could not verify your answer."
                    )
                )

    async def _take_note(self, push: Push, circle: Circle) -> None:
        if push.push_id in (await self._state.load()).seen.values():
            return
        opened = await self._open(push, circle) if push.is_encrypted else None
        if push.is_encrypted and not opened:
            return
        arrival = _arrival(push, opened)
        if opened:
            await self._refuse_replay(push, opened)
        if opened and (push.files or opened.message.files):
            folder = re.sub(r"[^A-Za-z0-9_-]", "_", push.push_id)[:128] or "push"
            saved = await save_files(
                self._courier,
                self._files,
                circle,
                opened,
                push.files or (),
                folder,
                _DOWNLOAD_PAUSES,
            )
            if saved.may_come_later:
                await self._put_off(arrival)
                return
            arrival = evolve(
                arrival, event="file", files=saved.paths, missing_files=saved.missing or None
            )
        self._show(arrival)
        await self._remember(push, opened)

    async def _put_off(self, arrival: Arrival) -> None:
        self._refetch_at = self._clock.now() + _REFETCH_SECONDS
        before, _ = await self._state.update(lambda state: state.with_unfetched(arrival.id))
        if arrival.id not in before.unfetched:
            title = one_line(arrival.title or "", 200)
            message = f'The files of "{title}" cannot be downloaded yet. It is shown when they can.'
            self._show(Update(event="notice", id=arrival.id, message=message))

    async def _open(self, push: Push, circle: Circle) -> Opened | None:
        """None for what was sealed for other devices only, such as before this one paired."""
        if push.envelope is None:
            raise Unreadable("it is not sealed")
        if circle.device_id not in push.envelope.device_key_map:
            return None
        return await self._courier.open(circle, push.envelope, "ask" if push.ask else "note")

    async def _refuse_replay(self, push: Push, opened: Opened | None) -> str:
        auth = opened and opened.message.auth
        message_id = auth.id if auth else push.push_id
        if (await self._state.load()).seen.get(message_id, push.push_id) != push.push_id:
            raise Unreadable("the relay has shown it before")
        return message_id

    async def _remember(self, push: Push, opened: Opened | None) -> None:
        message_id = await self._refuse_replay(push, opened)
        await self._state.update(lambda state: state.noting(message_id, push.push_id))


def _arrival(push: Push, opened: Opened | None) -> Arrival:
    content = opened.message if opened else push
    return Arrival(
        event="clipboard" if push.type == "clipboard" and not opened else "note",
        id=push.push_id,
        title=content.title,
        body=content.body,
        url=content.url,
        sealed=opened is not None,
        sender=opened.sender.name if opened and opened.sender else None,
    )
