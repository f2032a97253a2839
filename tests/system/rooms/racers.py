"""Forks 32 windows, two to a name, that post at once and then claim at once. Prints the outcomes.

Forking after the imports is what keeps it light.
"""

import asyncio
import json
import multiprocessing
import os
import sys

from hwip import HwipError, connect_desk

cid, task_id, *base_urls = sys.argv[1:]
forking = multiprocessing.get_context("fork")
start, outcomes = forking.Barrier(32, timeout=120), forking.Queue()


async def outcome(attempt):
    start.wait()
    try:
        await attempt
    except HwipError as error:
        return error.as_json()
    return {"error": None}


async def race(number):
    os.environ["HOOP_BASE_URL"] = base_urls[number % len(base_urls)]
    async with connect_desk(name := f"desk_{number // 2}") as desk:
        await desk.whoami()
        send = await outcome(desk.send(cid, f"window {number}"))
        take = await outcome(desk.task(cid, "take", task_id=task_id, title="The same new title"))
    outcomes.put({"name": name, "send": send, "take": take})


for number in range(32):
    forking.Process(target=lambda n=number: asyncio.run(race(n)), daemon=True).start()
print(json.dumps([outcomes.get(timeout=150) for _ in range(32)]))
