"""The text for each image: made once, stored, and then the same bytes on every turn.

A text is stored by the image alone, so neither a later question nor other settings nor an upgrade
changes it. Only one that lacks something is replaced, when a later try gives more.
"""

import asyncio
import hashlib
import logging
import time
from collections import OrderedDict
from collections.abc import Coroutine
from dataclasses import asdict, dataclass
from enum import IntEnum
from typing import Any, Self

from readglass import Glass, Note, SourceError, wording
from readglass.dsh.retries import Retries
from readglass.proxy.conversation import Image
from readglass.proxy.sources import REACH, source_of
from readglass.settings import Settings
from readglass.text import one_line

_AT_ONCE = 8
_REMEMBERED = 2000
_RENEW_SECONDS = 600  # How often an image in use starts its lifetime in the store again.
_PATIENCE_SECONDS = 5  # How long a request waits for a further try, which goes on without it.

log = logging.getLogger(__name__)


class Seen(IntEnum):
    """How much of an image a text tells. These numbers are stored."""

    NOTHING = 0
    TEXT = 1
    DESCRIBED = 2


@dataclass(frozen=True)
class Record:
    text: str
    seen: Seen
    failed: bool
    version: int = 1

    @classmethod
    def of(cls, note: Note) -> Self:
        seen = Seen.DESCRIBED if note.description else Seen.TEXT if note.width else Seen.NOTHING
        return cls(note.text, seen, failed=note.cause is not None and not note.description)


@dataclass
class _Known:
    name: str
    """The record's name in the store."""
    record: Record
    renewed: float
    tried_with: Settings | None = None

    def may_improve(self, image: Image, settings: Settings) -> bool:
        # An image that is pasted anew may meet a vision model that was not set the first time.
        undescribed = image.is_new and self.record.seen < Seen.DESCRIBED
        return self.record.failed or (undescribed and self.tried_with is not settings)


class Readings:
    """Work on an image is shared by all requests that hold it, and outlives those that hang up."""

    def __init__(self, glass: Glass) -> None:
        self._glass = glass
        self._known: OrderedDict[str, _Known] = OrderedDict()
        self._finding: dict[str, asyncio.Task[_Known]] = {}
        self._improving: dict[str, asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def text(self, image: Image, key: str, settings: Settings) -> str:
        """What stands in the image's place. `key` is from `keys_of`."""
        key = _under(settings, key)
        known = self._known.get(key)
        if known is None or time.time() - known.renewed > _RENEW_SECONDS:
            if key not in self._finding:
                _start(self._finding, key, self._find(image, key, settings))
            known = await asyncio.shield(self._finding[key])
        self._known[key] = known
        self._known.move_to_end(key)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        if known.may_improve(image, settings) and known.name not in self._improving:
            task = _start(self._improving, known.name, self._improve(image, known, settings))
            await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
        return known.record.text

    async def _find(self, image: Image, key: str, settings: Settings) -> _Known:
        name = await asyncio.to_thread(self._name, image, key, settings)
        # Another proxy on this store, or another spelling of this image, may be reading it.
        async with self._glass.store.turn(name, time.monotonic() + 2 * settings.timeout):
            record = await self._stored(name)
            if record is None:
                remembered = self._known.get(key)
                made = remembered.record if remembered else await self._read(image, name, settings)
                record = await self._keep_best(name, made)
        known = self._known[key] = _Known(name, record, time.time())
        return known

    async def _improve(self, image: Image, known: _Known, settings: Settings) -> None:
        known.tried_with = settings
        stored = await self._stored(known.name)
        if stored and stored.seen > known.record.seen:
            known.record = stored
        elif await asyncio.to_thread(lambda: self._retries(known.name).begin()):
            record = await self._read(image, known.name, settings)
            if record.seen > known.record.seen:
                known.record = await self._keep_best(known.name, record)

    async def _read(self, image: Image, name: str, settings: Settings) -> Record:
        async with self._slots:
            note = await self._note(image, settings)
        log.info("%s", _summary(note))
        record = Record.of(note)
        if record.seen < Seen.DESCRIBED:
            may_pass = note.retry or (record.failed and not note.id and image.address is not None)
            await asyncio.to_thread(lambda: self._retries(name).failed(may_pass=may_pass))
        return record

    async def _note(self, image: Image, settings: Settings) -> Note:
        try:
            source = await asyncio.to_thread(source_of, image, settings.max_input_bytes)
            return await self._glass.anote(source, focus=image.focus, reach=REACH)
        except SourceError as error:
            cause = str(error)
        except Exception as error:  # Even a fault of our own must not break the conversation.
            cause = f"readglass failed ({one_line(repr(error), 200)})."
        return Note(id="", text=wording.unseen("", cause), cause=cause)

    def _name(self, image: Image, key: str, settings: Settings) -> str:
        """The name of an image's record. Its original is kept, so that its id stays of use."""
        try:
            source = source_of(image, settings.max_input_bytes)
        except SourceError:
            return f"proxy address {key}"
        if isinstance(source, str):
            return f"proxy address {key}"
        self._glass.keep(source)
        return f"proxy image {_under(settings, hashlib.sha256(source).hexdigest())}"

    async def _stored(self, name: str) -> Record | None:
        kept = await asyncio.to_thread(lambda: self._glass.store.record(name))
        return Record(kept["text"], Seen(kept["seen"]), kept["failed"]) if kept else None

    async def _keep_best(self, name: str, record: Record) -> Record:
        stored = await self._stored(name)
        if stored and stored.seen >= record.seen:
            return stored
        if not await asyncio.to_thread(lambda: self._glass.store.put_record(name, asdict(record))):
            log.warning("A reading could not be stored, so a restart may change it.")
        return record

    def _retries(self, name: str) -> Retries:
        return Retries(self._glass, "proxy", name)


def _under(settings: Settings, digest: str) -> str:
    """Two settings must reach old images too: masking, and the mode that only names an image."""
    unmasked, unread = not settings.mask_secrets, settings.mode == "manual"
    return digest + " unmasked" * unmasked + " unread" * unread


def _start(
    tasks: dict[str, asyncio.Task[Any]], key: str, work: Coroutine[Any, Any, Any]
) -> asyncio.Task[Any]:
    task = tasks[key] = asyncio.create_task(work)
    task.add_done_callback(lambda _: tasks.pop(key))
    return task


def _summary(note: Note) -> str:
    name = note.id or "An image"
    if not note.width:
        return f"{name} was not read. {note.cause or 'The mode is manual.'}"
    parts = [f"{name} was read in {note.seconds:.1f} s"]
    parts += [f"described by {note.model}"] if note.model else []
    parts += [f"masked {wording.masked_summary(note.masked)}"] if note.masked else []
    return f"{', '.join(parts)}. {note.cause or ''}".strip()
