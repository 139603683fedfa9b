"""A vision model behind an HTTP endpoint."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote

import httpx2

from readglass import net
from readglass.background import block_on, delegate
from readglass.errors import ModelError
from readglass.models import anthropic, openai, responses
from readglass.models.backend import Limits, Reply, Request
from readglass.models.endpoint import Endpoint, shown_url
from readglass.models.faults import TooManyImagesError, fault
from readglass.models.presets import Preset
from readglass.models.wire import Json, Wire
from readglass.text import one_line

_WIRES: dict[str, Wire] = {"openai": openai, "anthropic": anthropic}
_MAX_RESPONSE_BYTES = 8_000_000
_MAX_CORRECTIONS = 4


@dataclass(frozen=True)
class _Dialect:
    """The optional fields of a request, as far as one model is known to accept them."""

    token_field: str
    no_reasoning: tuple[Mapping[str, object], ...]
    token_cap: int | None

    def fields(self, max_tokens: int) -> Json:
        switch = self.no_reasoning[0] if self.no_reasoning else {}
        return {self.token_field: min(max_tokens, self.token_cap or max_tokens), **switch}

    def corrected(self, complaint: str, max_tokens: int) -> "_Dialect":
        """This dialect without what the server complained of, if it said what."""
        words = complaint.lower()
        if self.token_field == "max_tokens" and re.search(r"use .?max_completion_tokens", words):
            return replace(self, token_field="max_completion_tokens")
        if re.search(r"max_?(completion_|new_|output_?)?tokens|context length", words):
            sent = self.fields(max_tokens)[self.token_field]
            if cap := _token_cap(words, sent):
                return replace(self, token_cap=cap)
            if self.token_field in words:
                other = {"max_tokens", "max_completion_tokens"} - {self.token_field}
                unknown = re.search("unsupported|unknown|unrecogni|not (support|permit)", words)
                return replace(self, token_field=other.pop()) if unknown else self
        if re.search(r"think|reasoning|effort|chat_template|output_config|思考|\b121[04]\b", words):
            return replace(self, no_reasoning=self.no_reasoning[1:])
        return self


def _token_cap(words: str, sent: int) -> int | None:
    """The output limit that a complaint names, as a number or as what the context has left."""
    if match := re.search(
        r"context length is (\d+).*?(\d+) (?:input tokens|in the messages)", words
    ):
        left = int(match[1]) - int(match[2])
        return left if 0 < left < sent else None
    numbers = (int(number) for number in re.findall(r"(?<![\w.-])\d{2,7}(?![\w-])", words))
    return max((number for number in numbers if 16 <= number < sent), default=None)


class Connections:
    """Open connections, and what each model has taught us about its dialect."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._clients: dict[net.Route, httpx2.AsyncClient] = {}
        self.dialects: dict[tuple[str, str], _Dialect] = {}

    async def send(
        self, url: httpx2.URL, headers: dict[str, str], body: Json | None
    ) -> tuple[httpx2.Response, str]:
        return await delegate(self._send(url, headers, body))

    async def _send(
        self, url: httpx2.URL, headers: dict[str, str], body: Json | None
    ) -> tuple[httpx2.Response, str]:
        route = net.route_to(url, self._env)
        if route not in self._clients:
            self._clients[route] = net.new_client(route)
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        headers = {"Content-Type": "application/json", **headers}
        async with self._clients[route].stream(
            method, url, headers=headers, content=content
        ) as response:
            data = await net.read_body(response, _MAX_RESPONSE_BYTES)
        if data is None:
            raise ModelError(f"HTTP {response.status_code}: the response is far too long")
        return response, data.decode("utf-8-sig", errors="replace")

    def close(self) -> None:
        while self._clients:
            block_on(self._clients.popitem()[1].aclose())


class HttpBackend:
    """One model at an endpoint. Nothing that it returns or raises holds the key."""

    def __init__(
        self, connections: Connections, endpoint: Endpoint, model: str, key: str | None
    ) -> None:
        if key and not re.fullmatch(r"[!-~]+", key):
            raise ModelError("the key holds a space or a non-ASCII character; set it again", "key")
        try:
            self._url = httpx2.URL(endpoint.url)
        except httpx2.InvalidURL:
            raise ModelError(f"base_url {shown_url(endpoint.url)} is not a valid URL") from None
        self._connections = connections
        self._preset = preset = endpoint.preset or Preset()
        self._wire = _WIRES[endpoint.protocol]
        self._key = key
        self._path, self._models_path = self._wire.paths(self._url.path)
        self.model = model
        self.endpoint = shown_url(str(self._url.copy_with(path=self._path)))
        limits = {**preset.limits, **preset.model_limits.get(model, {})}
        if endpoint.max_images:
            limits["max_images"] = endpoint.max_images
        self.limits = Limits(**limits)
        token_field = preset.token_field if endpoint.protocol == "openai" else "max_tokens"
        self._dialect = _Dialect(token_field, tuple(preset.no_reasoning), self.limits.max_tokens)

    async def complete(self, request: Request) -> Reply:
        messages = [{"role": "user", "content": self._wire.content(request)}]
        dialects, name = self._connections.dialects, (self.endpoint, self.model)
        dialect = dialects.get(name, self._dialect)
        for _ in range(_MAX_CORRECTIONS + 1):
            body = {"model": self.model, "messages": messages, **dialect.fields(request.max_tokens)}
            response, text = await self._send(self._path, body)
            if reply := self._reply(response, text):
                dialects[name] = dialect
                return reply
            error, complaint = self._fault(response, text)
            corrected = dialect.corrected(complaint, request.max_tokens)
            correctable = error.kind == "refused" and not isinstance(error, TooManyImagesError)
            if not correctable or corrected == dialect:
                break
            dialect = corrected
        raise error

    async def served_models(self) -> list[str]:
        """The models that the endpoint lists."""
        response, text = await self._send(self._models_path, None)
        body = responses.json_object(text) or {}
        if not response.is_success or "data" not in body:
            raise self._fault(response, text)[0]
        entries = body["data"] if isinstance(body["data"], list) else []
        return [one_line(str(e["id"]), 200) for e in entries if isinstance(e, dict) and "id" in e]

    async def _send(self, path: str, body: Json | None) -> tuple[httpx2.Response, str]:
        url = self._url.copy_with(path=path)
        try:
            return await self._connections.send(url, self._wire.headers(self._key), body)
        except httpx2.HTTPError as error:
            reason = one_line(self._scrubbed(net.explain(error)), 160)
            unreached = isinstance(error, httpx2.ConnectError | httpx2.ProxyError)
        # Raised out here, so that the request and its headers are not chained to it.
        what = "cannot connect to" if unreached else "lost the connection to"
        lasting = "CERTIFICATE_VERIFY_FAILED" in reason
        raise ModelError(
            f"{what} {url.netloc.decode()}: {reason}", "refused" if lasting else "passing"
        )

    def _reply(self, response: httpx2.Response, text: str) -> Reply | None:
        body = responses.json_object(text)
        if not response.is_success or body is None or body.get("error"):
            return None
        try:
            reply = self._wire.reply(body)
            return replace(reply, text=self._scrubbed(reply.text))
        except (LookupError, TypeError, ValueError):
            return None
        except ModelError as error:
            cause, kind = one_line(self._scrubbed(str(error)), 240), error.kind
        raise ModelError(f"HTTP {response.status_code}: {cause}", kind)

    def _fault(self, response: httpx2.Response, text: str) -> tuple[ModelError, str]:
        status, body = response.status_code, responses.json_object(text)
        message, codes = (self._scrubbed(part) for part in responses.complaint(text, body))
        if response.is_redirect:
            # Following it would hand the key and the pixels to a host that nobody chose.
            target = one_line(shown_url(self._scrubbed(response.headers.get("Location", ""))), 160)
            return ModelError(f"HTTP {status}: redirected to {target} (check base_url)"), ""
        if response.is_success and "html" in response.headers.get("Content-Type", ""):
            words = one_line(message, 160)
            return ModelError(f"HTTP {status}: a web page came back: {words} (check base_url)"), ""
        wait = responses.retry_after(response.headers, text)
        error = fault(message or response.reason_phrase, status, codes, wait)
        if set(codes.split()) & set(self._preset.passing_codes):
            error.kind = "passing"
        return error, f"{message} {codes}"

    def _scrubbed(self, text: str) -> str:
        """`text` without our credentials, which servers echo whole or starred in the middle."""
        in_url = [self._url.password, *(v for v in self._url.params.values() if len(v) >= 16)]
        # A shorter key is a stand-in, such as "ollama", which may also be an ordinary word.
        for secret in (s for s in (self._key, *in_url) if s and len(s) >= 7):
            text = text.replace(secret, "[key]").replace(unquote(secret), "[key]")
            start, end = re.escape(secret[:3]), re.escape(secret[-3:])
            text = re.sub(
                rf"(?:{start}[\w.-]{{0,40}})?(?:\*{{3,80}}|\.\.\.|…)[\w-]{{0,8}}{end}\b",
                "[key]",
                text,
            )
        return text
