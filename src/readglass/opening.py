"""From a source to a picture, by way of the disk, the network, the store or the host."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from readglass.images.picture import Picture
from readglass.images.sources import Content, Location, Reach, load_local
from readglass.settings import Settings

if TYPE_CHECKING:
    from readglass.store import Store

SETTINGS_FOR_FILES = ("max_input_bytes",)


def needs_waiting(location: Location, reach: Reach) -> bool:
    """Whether `Loader` is needed. Without it a local file opens with no event loop."""
    return location.kind in ("url", "id") or (location.kind == "path" and bool(reach.open_file))


def decoded(content: Content, location: Location, page: int) -> Picture:
    from readglass.images.decode import decode

    return decode(content, location.name, page)


@dataclass(frozen=True)
class Loader:
    settings: Settings
    env: Mapping[str, str]
    store: Callable[[], "Store"]
    reach: Reach

    async def load(self, location: Location) -> Content:
        from asyncio import to_thread

        limit = self.settings.max_input_bytes
        if location.kind == "url":
            await to_thread(import_module, "readglass.images.fetch")  # Too slow for the loop.
            from readglass.images.fetch import download

            allowed = self.settings.allow_hosts if self.reach.by_model else None
            return await download(location, self.env, limit, self.settings.timeout, allowed)
        if location.kind == "id":
            data = await to_thread(lambda: self.store().original(location.address))
            if data is None and self.reach.find_image:
                data = await self.reach.find_image(location.address.removeprefix("sha256:"))
            if data is None:
                raise location.error("no pasted image has this id any more. Paste it again.")
            return data
        if location.kind == "path" and self.reach.open_file:
            from readglass.images.hosted import load_through_host

            return await load_through_host(location, self.reach, self.reach.open_file, limit)
        return await to_thread(load_local, location, self.reach, limit)
