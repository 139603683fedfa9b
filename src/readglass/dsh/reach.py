"""What the engine may open for a model in dsh."""

import asyncio
import base64
from pathlib import Path

from readglass import Glass, Reach
from readglass.dsh.home import DshHome
from readglass.models.dsh import Ask, HostError


def reach_in(glass: Glass, home: DshHome, ask: Ask, folder: str | None = None) -> Reach:
    """Files come through dsh's file service, and ids that we lack from its attachment store."""

    async def open_file(path: str) -> bytes:
        try:
            limit = glass.lenient_settings.max_input_bytes
            return base64.b64decode(await ask("open", path=path, limit=limit))
        except HostError as error:
            if error.code == "FS_NOT_FOUND":
                raise FileNotFoundError(path) from error
            raise OSError(str(error)) from error

    async def find_image(digest: str) -> bytes | None:
        return await asyncio.to_thread(home.attachment, digest)

    return Reach(
        by_model=True,
        files=folder is not None,
        folder=Path(folder) if folder else None,
        open_file=open_file,
        find_image=find_image,
    )
