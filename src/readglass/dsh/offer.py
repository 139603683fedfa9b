"""What the plugin offers a model under the present settings."""

from dataclasses import asdict
from typing import Any

from readglass import tools, wording
from readglass.glass import Glass

_ID = "sha256:0"


def offer_of(glass: Glass) -> dict[str, Any]:
    settings = glass.lenient_settings
    return {
        "admitsImages": settings.mode != "off",
        "tools": [asdict(tool) for tool in tools.definitions(settings)],
        "prompt": tools.system_prompt(settings),
        "settingsFile": str(glass.settings_path),
        # The plugin fills these in by itself when there is no engine to ask.
        "unseen": {
            "placeholder": wording.placeholder(_ID).replace(_ID, "{id}"),
            "text": wording.unseen("{id}", "readglass failed: {cause}."),
        },
    }
