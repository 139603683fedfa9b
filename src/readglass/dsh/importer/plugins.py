"""The five plugins: how each is recognised, and what its settings mean here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from readglass.dsh.files import Script

Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class Key:
    """Where one of a plugin's keys goes. A conversion that gives None means "nothing to set"."""

    setting: str
    convert: Convert = lambda value: value


@dataclass(frozen=True)
class OldPlugin:
    repository: str
    row_id: str
    package: str
    keys: Mapping[str, Key | str]
    """A string says why the key has no setting here."""
    marks: frozenset[str] = frozenset()
    """Keys that tell it from the other plugin with the same row id."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    key_variables: tuple[str, ...] = ()
    alias: str | None = None


def _unless(*stock: Any) -> Convert:
    """A limit that only repeats the plugin's own default gives way to readglass's larger one."""
    return lambda value: None if str(value) in map(str, stock) else value


def _when_off(result: Any) -> Convert:
    return lambda value: result if str(value).lower() == "false" else None


def _seconds(milliseconds: Any) -> float | None:
    return float(milliseconds) / 1000 or None


def _real_key(key: Any) -> str | None:
    return None if re.fullmatch(r"ollama|sk-your-.*api-key", str(key)) else str(key)


_URL, _MODEL, _KEY = Key("base_url"), Key("model", str), Key("api_key", _real_key)
_TIMEOUT = Key("timeout", _seconds)

WILLIAM = OldPlugin(
    "william-jin-cmu/dsh-vision",
    row_id="dsh-vision",
    package="@dsh-external/dsh-vision",
    keys={
        "baseURL": _URL,
        "apiKey": _KEY,
        "model": _MODEL,
        "fallbackModels": Key("fallback_models", lambda models: models or None),
        "maxTokens": Key("max_tokens", _unless(2048)),
        "timeoutMs": _TIMEOUT,
        "maxImageBytes": Key("max_input_bytes", _unless(10485760)),
    },
    marks=frozenset({"baseURL", "apiKey", "fallbackModels", "maxImageBytes"}),
    defaults={"baseURL": "https://open.bigmodel.cn/api/paas/v4", "model": "glm-4.6v-flash"},
    key_variables=("VISION_API_KEY", "DSH_VISION_API_KEY", "ZHIPUAI_API_KEY", "DASHSCOPE_API_KEY"),
)

REIMU = OldPlugin(
    "reimu-create/dsh-vision",
    row_id="dsh-vision",
    package="dsh-vision",
    keys={
        "provider": Key("provider", "dsh:{}".format),
        "model": _MODEL,
        "maxTokens": Key("max_tokens"),
        "timeoutMs": _TIMEOUT,
        "mode": Key("mode"),
    },
    marks=frozenset({"provider", "mode"}),
    alias="see_image",
)

MONESHADOW = OldPlugin(
    "MoneShadow/dsh-plugin-vision",
    row_id="vision",
    package="dsh-plugin-vision",
    keys={
        "baseURL": _URL,
        "apiKey": _KEY,
        "model": _MODEL,
        "timeoutMs": _TIMEOUT,
        "cache": Key("cache", _when_off(False)),
        "cacheTtlSeconds": Key("cache_lifetime", _unless(0, 3600)),
        "cacheMaxEntries": "the cache is bounded by size, with cache_max_bytes",
        "autoPath": Key("mode", _when_off("manual")),
        "enabled": Key("mode", _when_off("off")),
    },
    marks=frozenset(
        {"baseURL", "apiKey", "enabled", "autoPath", "cache", "cacheTtlSeconds", "cacheMaxEntries"}
    ),
    defaults={"baseURL": "https://api.openai.com/v1", "model": "gpt-4o-mini"},
    alias="vision_describe",
)

JOYIOK = OldPlugin(
    "joyiok/dsh-vision",
    row_id="vision",
    package="dsh-vision",  # Not published; this is its repository's name.
    keys={
        "baseUrl": _URL,
        "apiKeyEnv": Key("api_key_env"),
        "model": _MODEL,
        "maxTokens": Key("max_tokens", _unless(2000)),
        "timeoutMs": _TIMEOUT,
        "maxImageBytes": Key("max_input_bytes", _unless(20971520)),
        "maxImages": Key("max_images", _unless(4)),
    },
    marks=frozenset({"baseUrl", "apiKeyEnv", "maxTokens", "maxImageBytes", "maxImages"}),
    defaults={
        "baseUrl": "https://openrouter.ai/api/v1/chat/completions",
        "model": "google/gemini-3.7-flash",
        "timeoutMs": 180000,
    },
    key_variables=("OPENROUTER_API_KEY", "VISION_API_KEY"),
    alias="image_analyze",
)

JOHNOOOOOO = OldPlugin(
    "johnoooooo/dsh-view-image",
    row_id="view-image",
    package="dsh-view-image",
    keys={
        "baseUrl": _URL,
        "api": Key("api", {"anthropic-messages": "anthropic"}.get),
        "apiKey": _KEY,
        "model": _MODEL,
        "maxTokens": Key("max_tokens", _unless(2048)),
        "requestTimeoutMs": _TIMEOUT,
        "maxImageBytes": Key("max_input_bytes", _unless(10485760)),
        "rewritePastedImages": Key("mode", _when_off("manual")),
        "inlineImagePreview": "dsh itself now shows thumbnails",
        "defaultPrompt": Key("default_question"),
        "intentSuffix": Key("question_suffix"),
        "intentGuidance": Key("guidance"),
    },
    defaults={"requestTimeoutMs": 180000},
)

PLUGINS = (WILLIAM, REIMU, MONESHADOW, JOYIOK, JOHNOOOOOO)


def plugin_in_package(name: str, origin: str) -> OldPlugin | None:
    """`origin` is what `package.json` says that the package was installed from."""
    by_origin = [plugin for plugin in PLUGINS if plugin.repository in origin]
    return next(iter(by_origin + [plugin for plugin in PLUGINS if plugin.package == name]), None)


def identify(
    row_id: str, name: str, config: Mapping[str, Any], *, is_section: bool = False
) -> OldPlugin | None:
    """Whose a row is, or a section of `settings.yaml`. `name` is a package, a path or empty."""
    parts = re.split(r"[\\/]", name)
    for plugin in PLUGINS:
        if plugin.repository in name:
            return plugin
    for plugin in (WILLIAM, MONESHADOW, JOHNOOOOOO):
        if name == plugin.package or plugin.package in parts:
            return plugin
    named_vision = any(part.startswith("dsh-vision") for part in parts[1:]) or name == "dsh-vision"
    if name and not named_vision:
        # Other plugins use the row id `vision` too, so only its own spellings can claim it.
        return JOYIOK if row_id == "vision" and {"baseUrl", "apiKeyEnv"} <= config.keys() else None
    if row_id == JOHNOOOOOO.row_id:
        return JOHNOOOOOO
    if row_id == "vision":
        suspects = (MONESHADOW, JOYIOK) if is_section else (JOYIOK, MONESHADOW)
    elif row_id == "dsh-vision" or name == REIMU.package:
        suspects = (REIMU, WILLIAM) if is_section or name == REIMU.package else (WILLIAM, REIMU)
    else:
        return WILLIAM if WILLIAM.marks & config.keys() and named_vision else None
    return max(suspects, key=lambda plugin: len(plugin.marks & config.keys()))


def variable_in(value: Any) -> str | None:
    """The variable that a value such as `!!js process.env.MY_KEY` reads."""
    pattern = r"""process\.env(?:\.(\w+)|\[['"](\w+)['"]\])(?:\s*(?:\?\?|\|\|)\s*(?:''|""))?"""
    match = re.fullmatch(pattern, value.source) if isinstance(value, Script) else None
    return match[1] or match[2] if match else None
