"""The use cases. Heavy layers are imported where they are used, to keep `read` quick to start."""

import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from readglass import inspection, wording
from readglass.errors import ReadglassError, SettingsError, SourceError, UsageError
from readglass.images.ids import short_id
from readglass.images.picture import Picture, Region
from readglass.images.sources import ANYWHERE, Reach, Source, load_local, locate
from readglass.opening import SETTINGS_FOR_FILES, Loader, decoded, needs_waiting
from readglass.reader.reading import Reading
from readglass.results import Answer, Difference, Found, Note, Palette
from readglass.settings import Settings
from readglass.settings_file import Entry, SettingsFile
from readglass.sight import read_picture

if TYPE_CHECKING:
    from readglass.inquiry import Inquiry
    from readglass.models.backend import Host
    from readglass.models.routing import Router
    from readglass.store import Store

T = TypeVar("T")

MAX_SOURCES = 20


class Glass:
    """Settings and connections, and the operations that use them. Safe to share between threads.

    Each operation has a blocking form and an async one whose name starts with `a`.

    `env` stands in for `os.environ`. `find_key` is asked for each key variable that `env` lacks.
    Other keywords are settings, which win over the file and the variables.
    """

    def __init__(
        self,
        *,
        env: Mapping[str, str] | None = None,
        find_key: Callable[[str], Awaitable[str | None]] | None = None,
        **settings: Any,
    ) -> None:
        self._env = os.environ if env is None else env
        self._find_key = find_key
        self.settings_file = SettingsFile(self._env, settings)
        if settings:
            self.settings_file.load()

    @property
    def settings(self) -> Settings:
        """The settings as they are now. Raises `SettingsError` if they are not valid."""
        return self.settings_file.load()

    async def asettings(self) -> Settings:
        """The same, off the event loop, since the first look may load the validator."""
        return await _in_thread(self.settings_file.load)

    @property
    def lenient_settings(self) -> Settings:
        """The settings, or ones that upload nothing if they are not valid."""
        return self._settings_or_problem()[0]

    @property
    def settings_path(self) -> Path:
        return self.settings_file.path

    def configure(self, changes: Mapping[str, Any]) -> list[str]:
        """Check and save settings, keeping the file's comments. None removes a setting.

        Returns the names that were removed, such as the model of an earlier provider.
        """
        return self.settings_file.save(changes)

    def explain_settings(self) -> list[Entry]:
        return self.settings_file.explain()

    @property
    def store(self) -> "Store":
        from readglass.store import Store

        return Store(self.settings_file.store_folder, self.lenient_settings)

    @cached_property
    def router(self) -> "Router":
        from readglass.models.connections import Connections
        from readglass.models.routing import Router

        return Router(self._env, self._find_key, Connections(self._env))

    def warm_up(self) -> None:
        """Load now what the first call would otherwise wait for."""
        from readglass import reader, reports  # noqa: F401
        from readglass.images import decode  # noqa: F401
        from readglass.privacy import mask  # noqa: F401

        reader.warm_up()

    def close(self) -> None:
        if "router" in vars(self):
            self.router.connections.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, source: Source, *, page: int = 1, reach: Reach = ANYWHERE) -> Picture:
        """One page of `source` as an upright RGB image."""
        location = locate(source, reach)
        if needs_waiting(location, reach):
            return _block_on(self.aopen(source, page=page, reach=reach))
        limit = self.settings_file.load(only=SETTINGS_FOR_FILES).max_input_bytes
        return decoded(load_local(location, reach, limit), location, page)

    async def aopen(self, source: Source, *, page: int = 1, reach: Reach = ANYWHERE) -> Picture:
        location = locate(source, reach)
        only = None if needs_waiting(location, reach) else SETTINGS_FOR_FILES
        settings = await _in_thread(self.settings_file.load, only)
        content = await self._loader(settings, reach).load(location)
        return await _in_thread(decoded, content, location, page)

    def read(
        self,
        source: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
    ) -> Reading:
        """The text in `source`, verbatim. Nothing is uploaded, masked or kept."""
        picture = self.open(source, page=page, reach=reach)
        return read_picture(picture, picture.box(region))

    async def aread(
        self,
        source: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
    ) -> Reading:
        picture = await self.aopen(source, page=page, reach=reach)
        return await _in_thread(read_picture, picture, picture.box(region))

    def ask(
        self,
        source: "Source | Sequence[Source]",
        question: str | None = None,
        *,
        region: Region | None = None,
        page: int = 1,
        model: str | None = None,
        max_tokens: int | None = None,
        reach: Reach = ANYWHERE,
    ) -> Answer:
        """Ask the vision model about one image or several. With no question it describes.

        When there is no vision model, or it fails, the answer is the local reading with a `cause`.
        """
        options: dict[str, Any] = {"model": model, "max_tokens": max_tokens, "reach": reach}
        return _block_on(self.aask(source, question, region=region, page=page, **options))

    async def aask(
        self,
        source: "Source | Sequence[Source]",
        question: str | None = None,
        *,
        region: Region | None = None,
        page: int = 1,
        model: str | None = None,
        max_tokens: int | None = None,
        reach: Reach = ANYWHERE,
        host: "Host | None" = None,
    ) -> Answer:
        settings = (await self.asettings()).for_one_call(model, max_tokens)
        inquiry = await self.inquire(source, settings, region, page, reach, host)
        return await inquiry.answer(question or "")

    def find(
        self,
        source: Source,
        what: str,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
    ) -> Found:
        """The boxes of some text. What is not found as text, a vision model is asked to point at.

        Text in quotes is only looked for on this machine. With `mask`, here as in `diff` and
        `colors`, secrets are hidden first, so that the result is fit for a model.
        """
        what = inspection.check_what(what)
        picture = self.open(source, page=page, reach=reach)
        found, is_settled = inspection.find_text(picture, what, region, mask)
        if is_settled:
            return found
        settings = self.settings
        if settings.provider == "local" or not any(
            (settings.provider, settings.base_url, settings.model, settings.endpoints)
        ):
            return replace(found, cause=wording.no_model(settings))
        return _block_on(self._point(picture, what, region, found, None))

    async def afind(
        self,
        source: Source,
        what: str,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
        host: "Host | None" = None,
    ) -> Found:
        what = inspection.check_what(what)
        picture = await self.aopen(source, page=page, reach=reach)
        found, is_settled = await _in_thread(inspection.find_text, picture, what, region, mask)
        return found if is_settled else await self._point(picture, what, region, found, host)

    def diff(
        self,
        before: Source,
        after: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
    ) -> Difference:
        """What changed, worked out on this machine. `region` is in the pixels of `after`."""
        old, new = (self.open(source, page=page, reach=reach) for source in (before, after))
        return inspection.compare(old, new, region, mask)

    async def adiff(
        self,
        before: Source,
        after: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
    ) -> Difference:
        old, new = [await self.aopen(source, page=page, reach=reach) for source in (before, after)]
        return await _in_thread(inspection.compare, old, new, region, mask)

    def colors(
        self,
        source: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
    ) -> Palette:
        """Exact colours, their shares and the contrast of any text, worked out on this machine."""
        return inspection.measure(self.open(source, page=page, reach=reach), region, mask)

    async def acolors(
        self,
        source: Source,
        *,
        region: Region | None = None,
        page: int = 1,
        reach: Reach = ANYWHERE,
        mask: bool = False,
    ) -> Palette:
        picture = await self.aopen(source, page=page, reach=reach)
        return await _in_thread(inspection.measure, picture, region, mask)

    def keep(self, data: bytes, alias: str | None = None) -> str:
        """Store a pasted original. Returns an id that works as a source."""
        return self.store.keep(data, alias)

    async def akeep(self, data: bytes, alias: str | None = None) -> str:
        return await _in_thread(self.keep, data, alias)

    def note(self, source: str | bytes, *, focus: str = "", reach: Reach = ANYWHERE) -> Note:
        """What to tell a text-only model about a pasted image, given as bytes, an id or a URL.

        `focus` is the message that came with it. Whatever goes wrong is told in the note.
        """
        return _block_on(self.anote(source, focus=focus, reach=reach))

    async def anote(
        self,
        source: str | bytes,
        *,
        focus: str = "",
        reach: Reach = ANYWHERE,
        host: "Host | None" = None,
    ) -> Note:
        started, image_id = time.monotonic(), ""
        settings, problem = await _in_thread(self._settings_or_problem)
        try:
            location = locate(source, reach)
            image_id = short_id(location.address) if location.kind == "id" else ""
            if not image_id:
                data = await self._loader(settings, reach).load(location)
                assert isinstance(data, bytes)
                source, image_id = data, await self.akeep(data)
            if settings.mode == "manual":
                return Note(id=image_id, text=wording.id_only(image_id))
            inquiry = await self.inquire(source, settings, None, 1, reach, host)
            from readglass.reports import note_on

            note = await note_on(inquiry, image_id, focus, problem)
        except Exception as error:  # An image must never break a conversation.
            cause = str(error) if isinstance(error, ReadglassError) else f"{error!r}."
            download = isinstance(source, str) and source.startswith("http")
            retry = download or not isinstance(error, SourceError | UsageError)
            note = Note(id=image_id, text=wording.unseen(image_id, cause), cause=cause, retry=retry)
        return replace(note, seconds=round(time.monotonic() - started, 3))

    async def inquire(
        self,
        source: "Source | Sequence[Source]",
        settings: Settings,
        region: Region | None,
        page: int,
        reach: Reach,
        host: "Host | None",
    ) -> "Inquiry":
        """Load the sources of one question. Its deadline starts now."""
        from asyncio import gather
        from importlib import import_module

        sources: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
        if not 1 <= len(sources) <= MAX_SOURCES:
            raise UsageError(f"Give 1 to {MAX_SOURCES} images at a time, not {len(sources)}.")
        locations = [locate(one, reach) for one in sources]
        await _in_thread(import_module, "readglass.reports")  # Too slow for the event loop.
        from readglass.inquiry import Inquiry

        deadline = time.monotonic() + settings.timeout
        contents = await gather(*map(self._loader(settings, reach).load, locations))
        images = list(zip(locations, contents, strict=True))
        return Inquiry(settings, self.store, self.router, host, images, deadline, region, page)

    async def _point(
        self, picture: Picture, what: str, region: Region | None, found: Found, host: "Host | None"
    ) -> Found:
        settings = await self.asettings()
        inquiry = await self.inquire(picture.image, settings, region, 1, ANYWHERE, host)
        from readglass.pointing import pointed_out

        return await pointed_out(inquiry, what, found)

    def _loader(self, settings: Settings, reach: Reach) -> Loader:
        return Loader(settings, self._env, lambda: self.store, reach)

    def _settings_or_problem(self) -> tuple[Settings, str | None]:
        try:
            return self.settings, None
        except SettingsError as error:
            return Settings(provider="local"), f"No vision model was asked: {error}"


def _block_on(work: Coroutine[Any, Any, T]) -> T:
    from readglass.background import block_on

    return block_on(work)


async def _in_thread(function: Callable[..., T], *arguments: Any) -> T:
    from asyncio import to_thread

    return await to_thread(function, *arguments)
