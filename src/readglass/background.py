"""One event loop on a thread of its own.

It lets a blocking caller run the async logic, also from inside a running loop as in a notebook,
and lets callers on any loop share one pool of connections.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}  # By process, since a fork has no threads.
_starting = threading.Lock()


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if os.getpid() not in _loops:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="readglass", daemon=True).start()
        return _loops[os.getpid()]


def block_on(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` and wait for it. An interrupt, such as Ctrl-C, cancels it."""
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()


async def delegate(work: Coroutine[Any, Any, T]) -> T:
    """Await `work` as it runs on the shared loop. Cancelling reaches it there."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _loop()))
