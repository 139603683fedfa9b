"""HTTP clients that follow the given environment, and no other."""

import ipaddress
import ssl
from collections.abc import Mapping
from functools import cache
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2

from readglass.errors import SettingsError
from readglass.version import __version__

Route = tuple[str | None, str | None]
"""A proxy's URL and a file of trusted certificates."""


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def route_to(url: httpx2.URL, env: Mapping[str, str]) -> Route:
    """How to reach `url`, by the usual proxy variables. Loopback always goes direct."""

    def variable(name: str) -> str:
        return env.get(name) or env.get(name.upper()) or ""

    proxy = variable(f"{url.scheme}_proxy") or variable("all_proxy")
    certificates = env.get("SSL_CERT_FILE") or None
    bypassed = proxy_bypass_environment(url.netloc.decode(), {"no": variable("no_proxy")})
    if not proxy or bypassed or is_loopback(url.host):
        return None, certificates
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    return proxy.replace("socks://", "socks5://"), certificates


@cache
def _tls(certificates: str | None) -> ssl.SSLContext:
    if certificates:
        return ssl.create_default_context(cafile=certificates)
    return httpx2.create_ssl_context(trust_env=False)


def new_client(route: Route) -> httpx2.AsyncClient:
    """A client with no timeouts of its own: callers set one deadline for the whole call."""
    proxy, certificates = route
    try:
        return httpx2.AsyncClient(
            proxy=proxy,
            verify=_tls(certificates),
            trust_env=False,
            timeout=None,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=8),
            headers={"User-Agent": f"readglass/{__version__}"},
        )
    except OSError as error:
        raise SettingsError(f"SSL_CERT_FILE ({certificates}) cannot be used: {error}") from error
    except (ValueError, httpx2.InvalidURL):
        # The library's own message would quote the proxy's password.
        raise SettingsError("The proxy variable must be an http, https or socks5 URL.") from None


async def read_body(response: httpx2.Response, limit: int) -> bytes | None:
    """The decoded body of a streamed response, or None as soon as it passes `limit` bytes."""
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > limit:
        return None
    chunks, size = [], 0
    async for chunk in response.aiter_bytes():
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            return None
    return b"".join(chunks)


def explain(error: BaseException) -> str:
    """The innermost words of a network error, whose outer layers often have none."""
    words = str(error)
    while inner := error.__cause__ or error.__context__:
        error = inner.exceptions[0] if isinstance(inner, BaseExceptionGroup) else inner
        words = str(error) or words
    return words or "the connection was closed"
