"""What is kept on disk: paid answers, pasted originals and small records about them.

Each entry is one file, named by a SHA-256 and written whole or not at all. Its first line holds
the format's version, the time of writing and a checksum. No fault of the disk is raised: a write
that fails returns False, and an entry that fails its check is absent.
"""

import asyncio
import hashlib
import json
import os
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from readglass.images.ids import digest_of, short_id
from readglass.settings import Settings

_FORMAT = b"readglass/1"
_BLOCK = 4096  # The least that a file takes on disk.
_LEFTOVER_AGE = 3600 * 24
_POLL_SECONDS = 0.03


class Usage(NamedTuple):
    entries: int
    bytes: int
    limit: int


class _File(NamedTuple):
    used: float
    size: int
    path: str


class _Shelf:
    """One folder of entries, bounded in size by dropping the least recently used."""

    def __init__(self, folder: Path, max_bytes: int, lifetime: float, *, renewed: bool) -> None:
        self.folder = folder
        self.max_bytes = max_bytes
        self.lifetime = lifetime
        self.renewed = renewed  # Whether using an entry starts its lifetime again.

    def get(self, name: str) -> bytes | None:
        path = self.folder / name
        try:
            with path.open("rb") as file:
                version, written, checksum = file.readline(200).split()
                since = os.fstat(file.fileno()).st_mtime if self.renewed else float(written)
                data = file.read()
        except (OSError, ValueError):
            return None
        fresh = time.time() - since <= self.lifetime
        if not fresh or version != _FORMAT or checksum != _checksum(name, data):
            return None
        with suppress(OSError):
            os.utime(path, (time.time(),) * 2)
        return data

    def put(self, name: str, data: bytes) -> bool:
        head = b"%s %.3f %s\n" % (_FORMAT, time.time(), _checksum(name, data))
        if (size := max(len(head) + len(data), _BLOCK)) > self.max_bytes:
            return False
        try:
            self.prepare()
            self.tidy(room_for=size)
            descriptor, partial = tempfile.mkstemp(".tmp", dir=self.folder)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.writelines((head, data))
                os.utime(partial, (time.time(),) * 2)
                Path(partial).replace(self.folder / name)
            finally:
                _remove(partial)
        except OSError:
            return False
        return True

    def prepare(self) -> None:
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)

    def tidy(self, room_for: int = 0) -> None:
        now = time.time()
        for used, _, path in self._files(leftovers=True):
            if now - used > _LEFTOVER_AGE:
                _remove(path)
        total = room_for
        for used, size, path in sorted(self._files(), reverse=True):
            total += size
            if total > self.max_bytes or now - used > self.lifetime:
                _remove(path)

    def usage(self) -> Usage:
        sizes = [file.size for file in self._files()]
        return Usage(len(sizes), sum(sizes), self.max_bytes)

    def clear(self) -> None:
        for file in (*self._files(), *self._files(leftovers=True)):
            _remove(file.path)

    def _files(self, *, leftovers: bool = False) -> Iterator[_File]:
        """The entries, or else what a killed process may have left behind."""
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if entry.name.endswith((".tmp", ".lock")) == leftovers:
                    with suppress(OSError):
                        status = entry.stat()
                        yield _File(status.st_mtime, max(status.st_size, _BLOCK), entry.path)


class Store:
    """The store in one folder, under the bounds of `settings`. Safe across processes."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self._caching = settings.cache
        self._answers = _Shelf(
            folder / "answers", settings.cache_max_bytes, settings.cache_lifetime, renewed=False
        )
        self._originals = _Shelf(
            folder / "originals",
            settings.originals_max_bytes,
            settings.originals_lifetime,
            renewed=True,
        )

    def answer(self, key: str) -> Any:
        return _parsed(self._answers.get(_name(key))) if self._caching else None

    def put_answer(self, key: str, value: Any) -> bool:
        return self._caching and self._answers.put(_name(key), json.dumps(value).encode())

    @asynccontextmanager
    async def turn(self, key: str, deadline: float) -> AsyncIterator[None]:
        """Wait until no other thread or process is fetching the answer for `key`.

        The wait also ends at `deadline`, a `time.monotonic()`. The system frees the lock of a
        process that dies.
        """
        path = self._answers.folder / f"{_name(key)}.lock"
        lock = filelock.FileLock(path, blocking=False, thread_local=False, mode=0o600)
        while self._caching and time.monotonic() < deadline:
            try:
                self._answers.prepare()
                lock.acquire()
            except filelock.Timeout:
                await asyncio.sleep(_POLL_SECONDS)
                continue
            except (OSError, NotImplementedError):
                pass
            break
        try:
            yield
        finally:
            with suppress(OSError):
                lock.release()

    def keep(self, data: bytes, alias: str | None = None) -> str:
        """Keep a pasted original and return its id. `alias` is a host's own id for it.

        An alias keeps its first original: a host may hand back its own, poorer copy later.
        """
        if alias and self.original(alias) is not None:
            return short_id(alias)
        digest = hashlib.sha256(data).hexdigest()
        if self._originals.get(f"{digest}.image") is None:
            self._originals.put(f"{digest}.image", data)
        other = digest_of(alias) if alias else None
        if other and other != digest:
            self._originals.put(f"{other}.alias", digest.encode())
        return short_id(other or digest)

    def original(self, image_id: str) -> bytes | None:
        """The image with this id, or with the only id that starts so."""
        prefix = digest_of(image_id)
        digests = set()
        with suppress(OSError):
            for path in self._originals.folder.glob(f"{prefix}*") if prefix else ():
                if path.suffix == ".image":
                    digests.add(path.stem)
                elif path.suffix == ".alias" and (digest := self._originals.get(path.name)):
                    digests.add(digest.decode())
        return self._originals.get(f"{digests.pop()}.image") if len(digests) == 1 else None

    def record(self, name: str) -> Any:
        """The JSON value saved under `name`, or None."""
        return _parsed(self._originals.get(f"{_name(name)}.record"))

    def put_record(self, name: str, value: Any) -> bool:
        """Save a small JSON value. It shares the originals' bound and lifetime."""
        return self._originals.put(f"{_name(name)}.record", json.dumps(value).encode())

    def is_writable(self) -> bool:
        try:
            self._answers.prepare()
            with tempfile.TemporaryFile(
                suffix=".tmp", dir=self._answers.folder, buffering=0
            ) as file:
                return file.write(bytes(_BLOCK)) == _BLOCK
        except OSError:
            return False

    def tidy(self) -> None:
        """Remove what has expired or is past the bounds, as every write also does."""
        self._answers.tidy()
        self._originals.tidy()

    def usage(self) -> dict[str, Usage]:
        return {"answers": self._answers.usage(), "originals": self._originals.usage()}

    def clear(self, *, originals: bool = False) -> None:
        """Forget the answers. Pasted images and their records go only with `originals`."""
        self._answers.clear()
        if originals:
            self._originals.clear()


def _name(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


def _checksum(name: str, data: bytes) -> bytes:
    checksum = hashlib.sha256(name.encode())
    checksum.update(data)
    return checksum.hexdigest().encode()


def _parsed(data: bytes | None) -> Any:
    return None if data is None else json.loads(data)


def _remove(path: str) -> None:
    with suppress(OSError):
        Path(path).unlink()
