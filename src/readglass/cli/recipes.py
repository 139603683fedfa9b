"""The settings that put the proxy and the MCP server into Claude Code, Codex and OpenCode."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill, indent
from typing import Any
from urllib.parse import urlsplit

import tomlkit

from readglass.models.presets import preset_for_url, presets
from readglass.proxy import DEFAULT_PORT, TOKEN_HEADER
from readglass.proxy.upstream import checked_url
from readglass.settings import Settings

_TOKEN_VARIABLE = "READGLASS_PROXY_TOKEN"
_SECONDS_TO_READ = 60  # What a tool call may take beyond the vision model's `timeout`.


@dataclass(frozen=True)
class _Setup:
    settings: Settings
    upstream: str
    model: str
    port: int

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def base_url(self) -> str:
        """For clients that add no /v1. An upstream with a version in its path needs none."""
        path = urlsplit(self.upstream).path.rstrip("/")
        versioned = re.search(r"/v\d", path) and not path.endswith("/v1")
        return self.origin if versioned else f"{self.origin}/v1"

    @property
    def key_variable(self) -> str:
        preset = preset_for_url(self.upstream)
        return preset.key_env[0] if preset and preset.key_env else "UPSTREAM_API_KEY"

    @property
    def tool_seconds(self) -> int:
        return round(self.settings.timeout) + _SECONDS_TO_READ


def recipe(agent: str, settings: Settings, upstream: str | None, model: str, port: int) -> str:
    example = presets()["deepseek"].base_url + "/anthropic" * (agent == "claude-code")
    setup = _Setup(settings, str(checked_url(upstream or example)), model, port)
    other_port = [] if port == DEFAULT_PORT else ["--port", str(port)]
    parts = [
        _prose(
            "Paste needs the proxy: a pasted image goes straight to the API, and never reaches an "
            "MCP server. The MCP server lets the model open image files, and look again at a "
            "pasted one. Use both."
        ),
        _prose("1. Start the proxy, and leave it running:"),
        _block(_shell(["readglass", "proxy", "--upstream", setup.upstream, *other_port])),
        *{"claude-code": _claude_code, "codex": _codex, "opencode": _opencode}[agent](setup),
    ]
    if not upstream:
        parts.append(_prose("This is for DeepSeek. For another API, give --upstream and --model."))
    return "\n\n".join(parts)


def _claude_code(setup: _Setup) -> list[str]:
    tiers = [f"ANTHROPIC_DEFAULT_{tier}_MODEL" for tier in ("OPUS", "SONNET", "HAIKU")]
    env = {"ANTHROPIC_BASE_URL": setup.origin}
    env |= dict.fromkeys(["ANTHROPIC_MODEL", *tiers], setup.model)
    if setup.settings.proxy_token:
        env["ANTHROPIC_CUSTOM_HEADERS"] = f"{TOKEN_HEADER}: <your proxy_token>"
    add = ["claude", "mcp", "add", "--scope", "user", "readglass"]
    for name, value in _store_variables().items():
        add += ["--env", f"{name}={value}"]
    return [
        _prose("2. Add this to ~/.claude/settings.json:"),
        _block(_json({"env": env})),
        _prose(
            "Set ANTHROPIC_AUTH_TOKEN to the API's key, which the proxy passes on. Claude Code "
            "needs nothing more to send images."
        ),
        _prose("3. Add the MCP server:"),
        _block(_shell([*add, "--", *_mcp_command()])),
    ]


def _codex(setup: _Setup) -> list[str]:
    command, *arguments = _mcp_command()
    provider: dict[str, Any] = {
        "name": "readglass",
        "base_url": setup.base_url,
        "env_key": setup.key_variable,
        "wire_api": "responses",
    }
    if setup.settings.proxy_token:
        provider["env_http_headers"] = {TOKEN_HEADER: _TOKEN_VARIABLE}
    server: dict[str, Any] = {
        "command": command,
        "args": arguments,
        "env_vars": _variables_to_pass(setup.settings),
        "startup_timeout_sec": 30,
        "tool_timeout_sec": setup.tool_seconds,
    }
    if variables := _store_variables():
        server["env"] = variables
    config = {
        "model": setup.model,
        "model_provider": "readglass",
        "model_providers": {"readglass": provider},
        "mcp_servers": {"readglass": server},
    }
    return [
        _prose("2. Add this to ~/.codex/config.toml, with its first two lines above any [table]:"),
        _block(tomlkit.dumps(config)),
        _prose(
            f"{_keys_advice(setup)} The API must speak Responses. If you use model_catalog_json, "
            "the model's entry there needs this, or Codex refuses to attach an image:"
        ),
        _block('"input_modalities": ["text", "image"]'),
    ]


def _opencode(setup: _Setup) -> list[str]:
    options: dict[str, Any] = {"baseURL": setup.base_url, "apiKey": f"{{env:{setup.key_variable}}}"}
    if setup.settings.proxy_token:
        options["headers"] = {TOKEN_HEADER: f"{{env:{_TOKEN_VARIABLE}}}"}
    model = {"attachment": True, "modalities": {"input": ["text", "image"], "output": ["text"]}}
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": options,
        "models": {setup.model: model},
    }
    server = {"type": "local", "command": _mcp_command(), "timeout": setup.tool_seconds * 1000}
    if variables := _store_variables():
        server["environment"] = variables
    config = {
        "model": f"readglass/{setup.model}",
        "provider": {"readglass": provider},
        "mcp": {"readglass": server},
    }
    return [
        _prose("2. Add this to ~/.config/opencode/opencode.json:"),
        _block(_json(config)),
        _prose(
            f'{_keys_advice(setup)} Each model needs "attachment" and "modalities" as above, or '
            "OpenCode drops its images before the proxy sees them."
        ),
    ]


def _keys_advice(setup: _Setup) -> str:
    token = f" Set {_TOKEN_VARIABLE} to the proxy's token." if setup.settings.proxy_token else ""
    return f"Set {setup.key_variable} to the API's key, which the proxy passes on.{token}"


def _mcp_command() -> list[str]:
    """A full path, since an agent that is started from the desktop has another PATH."""
    script = shutil.which(Path(sysconfig.get_path("scripts"), "readglass"))
    # -P keeps the project's own files from being imported.
    return [*([str(script)] if script else [sys.executable, "-P", "-m", "readglass"]), "mcp"]


def _store_variables() -> dict[str, str]:
    """The MCP server must open the proxy's store, or the ids in readings lead nowhere."""
    home = os.environ.get("READGLASS_HOME")
    return {"READGLASS_HOME": str(Path(home).expanduser().absolute())} if home else {}


def _variables_to_pass(settings: Settings) -> list[str]:
    """Codex hides its environment from an MCP server, but for the names that are listed."""
    names = ["VISION_API_KEY"]
    for endpoint in (settings.endpoint, *settings.endpoints):
        names += filter(None, [endpoint.api_key_env, *endpoint.vendor_variables])
    relevant = re.compile(
        r"READGLASS_(?!HOME$).*|XDG_(CONFIG|DATA)_HOME|SSL_CERT_FILE|(?i:(https?|all|no)_proxy)"
    )
    return list(dict.fromkeys([*names, *sorted(filter(relevant.fullmatch, os.environ))]))


def _shell(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _json(value: Any) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    # A line break is never inside a string, so this joins only the items of a list.
    return re.sub(r"(?s)\[\n\s*(.*?)\n\s*\]", _on_one_line, text)


def _on_one_line(items: re.Match[str]) -> str:
    return "[" + " ".join(line.strip() for line in items[1].split("\n")) + "]"


def _prose(text: str) -> str:
    return fill(text, 88, break_long_words=False, break_on_hyphens=False)


def _block(text: str) -> str:
    return indent(text.strip(), "    ")
