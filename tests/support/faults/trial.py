"""One run: rounds of questions and notifications, with a fault in the middle of each.

The seed fixes what is asked and answered, and which fault strikes when. Which request a fault
meets is up to the machine, so the ledger counts the faults that hit.
"""

import asyncio
import time
from functools import partial
from random import Random

from hwip.domain.ask.answer import Chosen, Typed
from hwip.domain.ask.question import Action, Question
from tests.support.faults.devices import note_ending, paired_devices
from tests.support.faults.ledger import Entry, Ledger
from tests.support.faults.proxy import Proxy

_ASKS_A_ROUND = 10
_NOTES_A_ROUND = 3
_ROUND_SECONDS = 1.5
_MOST_CARRIED_OVER = 20
_PATIENT_SECONDS = 90


async def run_trial(
    rig, directory, *, asks, seed, longest_outage=0.0, patience=_PATIENT_SECONDS, proxy_type=Proxy
):
    """`patience` is the timeout of a question that will be answered, and bounds every wait."""
    ledger, random = Ledger(rig.name), Random(seed)
    grant = rig.nodes[0].admin("account", "add", f"seed{seed}")
    proxy = proxy_type([node.port for node in rig.nodes], Random(seed))
    async with proxy.listening(), paired_devices(proxy.url, grant, directory, ledger) as devices:
        work = _Work(*devices, ledger, random, patience)
        faults, outage = [], 0
        for _ in range(asks // _ASKS_A_ROUND):
            faults = faults or random.sample(list(rig.faults), len(rig.faults))
            fault, strike_after = faults.pop(), random.uniform(0.4, 1) * _ROUND_SECONDS
            # Two long outages in a row would be one that is longer than any client waits.
            is_long = random.random() < 0.2 and not outage
            outage = longest_outage * random.random() * is_long
            await work.make_room()
            work.start_round()
            pace = asyncio.create_task(asyncio.sleep(_ROUND_SECONDS))
            await asyncio.sleep(strike_after)
            ledger.struck[fault] += 1
            ledger.hit[fault] += await rig.faults[fault](rig, proxy, random, outage)
            await pace
        work.start_calm()
        await work.finish()
        ledger.stored = await work.person.whole_feed()
    ledger.lost_replies = proxy.lost
    if proxy.statuses[500] or "Traceback" in rig.nodes[0].log.read_text():
        ledger.complaints.append(f"the relay crashed:\n{rig.nodes[0].log.read_text()[-3000:]}")
    return ledger


class _Work:
    def __init__(self, client, person, ledger, random, patience):
        self.person = person
        self._client, self._ledger, self._random, self._patience = client, ledger, random, patience
        self._calls = []

    async def make_room(self):
        """Both ends share one process. On a busy machine, a growing backlog would starve the phone."""
        while (
            len(waiting := [call for call in self._calls if not call.done()]) > _MOST_CARRIED_OVER
        ):
            if not (
                await asyncio.wait(
                    waiting, timeout=self._patience * 2, return_when="FIRST_COMPLETED"
                )
            )[0]:
                return

    def start_round(self):
        kinds = {"tap": 9, "type": 4, "file": 2, "silence": 2, "last moment": 3}
        for kind in self._random.choices(list(kinds), list(kinds.values()), k=_ASKS_A_ROUND):
            self._start_ask(self._new_entry(), kind)
        for _ in range(_NOTES_A_ROUND):
            self._start_note(self._new_entry(is_question=False))

    def start_calm(self):
        self._start_ask(self._new_entry(in_calm=True), "tap")
        self._start_note(self._new_entry(is_question=False, in_calm=True))

    async def finish(self):
        done, stuck = await asyncio.wait(self._calls, timeout=self._patience * 2)
        for call in stuck:
            call.cancel()
        for call in done:
            call.result()
        # The phone may be a pause behind. What is still wrong after that is the verdict.
        give_up_at = time.monotonic() + self._patience / 3
        entries = self._ledger.entries.values()
        while time.monotonic() < give_up_at and any(any(entry.breaches()) for entry in entries):
            await asyncio.sleep(0.1)

    def _new_entry(self, **traits):
        entry = Entry(f"n{len(self._ledger.entries)}", **traits)
        return self._ledger.entries.setdefault(entry.title, entry)

    def _start_ask(self, entry, kind):
        random, yes, no = self._random, f"yes-{entry.title}", f"no-{entry.title}"
        entry.is_hurried = kind in ("silence", "last moment")
        if kind == "file":
            entry.attachment = random.randbytes(2_000)
        answer = (
            Typed(f"about {entry.title}")
            if kind in ("type", "file")
            else Chosen(random.choice([yes, no]))
        )
        if kind != "silence":
            self.person.intend(
                entry,
                answer,
                random.uniform(2, 3) if kind == "last moment" else random.uniform(0, 1.5),
            )
        question = Question(
            title=entry.title,
            actions=[Action(yes, "Yes"), Action(no, "No")],
            fallback=no,
            timeout=3 if entry.is_hurried else self._patience,
            accepts_files=True,
            context=False,
        )
        self._start(entry, lambda: self._client.start_ask(question).wait())

    def _start_note(self, entry):
        if self._random.random() < 0.3:
            entry.attachment = self._random.randbytes(2_000)
            send = partial(
                self._client.file, content=entry.attachment, name="log.bin", title=entry.title
            )
        else:
            send = partial(self._client.notify, entry.title)
        self._start(entry, send)

    def _start(self, entry, call):
        async def later(seconds):
            await asyncio.sleep(seconds)
            await note_ending(entry, call())

        self._calls.append(asyncio.create_task(later(self._random.uniform(0, _ROUND_SECONDS))))
