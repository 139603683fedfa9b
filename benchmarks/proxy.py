"""What the proxy adds to a direct call to the same mock API: `python -m benchmarks.proxy`.

The client, the proxy and the mock are three processes on loopback. Direct and proxied calls take
turns on kept-alive connections. The mock reads each body and parses none, so a direct call is as
cheap as it can be. Prints Markdown.
"""

import asyncio
import base64
import http.client
import io
import json
import multiprocessing
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

PATH = "/v1/chat/completions"
STREAMS = 200
EVENT_SECONDS = 0.1
STALL_SECONDS = 1.0
CODE = 'def total(rows):\n    return sum(row["price"] for row in rows if row.get("paid"))\n'


class MockApi:
    """Answers with the size of the body. /stream sends numbered events; /toggle ends them."""

    def __init__(self) -> None:
        self.streaming = True

    async def serve(self, report: Connection) -> None:
        server = await asyncio.start_server(self.talk, "127.0.0.1", 0, backlog=1024, limit=1 << 20)
        report.send(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    async def talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = re.search(rb"(?i)content-length: *(\d+)", head)
                left = size = int(length[1]) if length else 0
                while left and (chunk := await reader.read(left)):
                    left -= len(chunk)
                if b" /stream" in head:
                    await self.stream(writer)
                else:
                    self.streaming = self.streaming != (b" /toggle" in head)
                    body = b"%d" % size
                    writer.write(
                        b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n" % len(body) + body
                    )

    async def stream(self, writer: asyncio.StreamWriter) -> None:
        writer.write(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n")
        sent = 0
        while self.streaming:
            writer.write(_chunk(b"data: %d\n\n" % sent))
            sent += 1
            await asyncio.sleep(EVENT_SECONDS)
        writer.write(_chunk(b"total: %d\n\n" % sent) + _chunk(b""))


def _chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def run_mock(report: Connection) -> None:
    asyncio.run(MockApi().serve(report))


@contextmanager
def servers() -> Iterator[tuple[int, int]]:
    """The ports of the mock and of a proxy in front of it, with default settings."""
    ours, theirs = multiprocessing.Pipe()
    mock = multiprocessing.Process(target=run_mock, args=(theirs,), daemon=True)
    mock.start()
    direct = ours.recv()
    with tempfile.TemporaryDirectory() as home:
        env = {k: v for k, v in os.environ.items() if not k.startswith("READGLASS_")}
        command = [sys.executable, "-m", "readglass", "proxy", "--port", "0"]
        command += ["--upstream", f"http://127.0.0.1:{direct}"]
        with subprocess.Popen(
            command, env=env | {"READGLASS_HOME": home}, stderr=subprocess.PIPE, text=True
        ) as proxy:
            try:
                assert proxy.stderr
                yield direct, int(re.findall(r":(\d+) for", proxy.stderr.readline())[0])
            finally:
                proxy.terminate()
                mock.terminate()


def screenshot(seed: int, size: tuple[int, int], lines: int, noise_bytes: int = 0) -> bytes:
    """Lines of text, over a strip of noise that gives the file its size."""
    image = Image.new("RGB", size, "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for row in range(lines):
        text = f"Order {seed}-{row} was shipped from warehouse {row * 37 % 100} and has been paid"
        draw.text((20, 20 + 24 * row), text, "black", font)
    if height := noise_bytes // (3 * size[0]):
        noise = np.random.default_rng(seed).integers(0, 256, (height, size[0], 3), np.uint8)
        image.paste(Image.fromarray(noise), (0, size[1] - height))
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def conversation(text_bytes: int, images: list[bytes]) -> bytes:
    """Twenty turns of code, with the images spread over them."""
    text = CODE * (text_bytes // 40 // len(CODE) + 1)
    messages: list[dict[str, Any]] = []
    for turn in range(20):
        urls = [f"data:image/png;base64,{base64.b64encode(i).decode()}" for i in images[turn::20]]
        parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        messages.append({"role": "user", "content": [{"type": "text", "text": text}, *parts]})
        messages.append({"role": "assistant", "content": text})
    return json.dumps({"model": "text-only", "messages": messages[:-1]}).encode()


def post(connection: http.client.HTTPConnection, path: str, body: bytes) -> tuple[float, int]:
    """The milliseconds that a call took, and the size of the body that reached the mock."""
    started = time.perf_counter()
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    arrived = int(connection.getresponse().read())
    return (time.perf_counter() - started) * 1000, arrived


def latency_row(title: str, ports: tuple[int, int], body: bytes, rounds: int, target: int) -> str:
    direct, proxied = (http.client.HTTPConnection("127.0.0.1", port) for port in ports)
    _, arrived = post(proxied, PATH, body)  # Its images are known from here on.
    assert arrived < len(body) / 10 if b"base64" in body else arrived == len(body)
    pairs = [(post(direct, PATH, body)[0], post(proxied, PATH, body)[0]) for _ in range(rounds)]
    straight, through = (statistics.median(times) for times in zip(*pairs, strict=True))
    worst = statistics.quantiles([b - a for a, b in pairs], n=20)[-1]
    added = through - straight
    return (
        f"| {title} | {len(body) / 1e6:.2f} MB | {straight:.2f} ms | {through:.2f} ms | "
        f"{through / straight:.1f}x | **{added:.2f} ms** | {worst:.2f} ms | "
        f"under {target} ms: {'met' if added < target else 'missed'} |"
    )


async def follow(port: int, begun: asyncio.Barrier) -> tuple[bool, float]:
    """Whether one stream arrived whole, and its longest silence."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"POST /stream HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-length: 2\r\n\r\n{}")
    numbers: list[int] = []
    times: list[float] = []
    total = None
    while total is None and (line := await reader.readline()):
        if line.startswith(b"data: "):
            numbers.append(int(line[6:]))
            if len(numbers) == 1:
                await begun.wait()
        elif line.startswith(b"total: "):
            total = int(line[7:])
        else:
            continue
        times.append(time.perf_counter())
    writer.close()
    whole = total is not None and numbers == list(range(total))
    return whole, max((later - earlier for earlier, later in pairwise(times)), default=0)


async def streams_row(title: str, port: int, mock: int, image: bytes | None) -> str:
    def call(to: int, path: str, body: bytes = b"") -> float:
        return post(http.client.HTTPConnection("127.0.0.1", to), path, body)[0]

    begun = asyncio.Barrier(STREAMS + 1)
    streams = asyncio.gather(*(follow(port, begun) for _ in range(STREAMS)))
    await asyncio.wait_for(begun.wait(), 60)
    await asyncio.sleep(1)
    read = "none"
    if image:
        read = f"{await asyncio.to_thread(call, port, PATH, conversation(0, [image])) / 1000:.2f} s"
    await asyncio.sleep(1)
    await asyncio.to_thread(call, mock, "/toggle")
    results = await asyncio.wait_for(streams, 60)
    await asyncio.to_thread(call, mock, "/toggle")
    lost = sum(not whole for whole, _ in results)
    stalled = sum(gap > STALL_SECONDS for _, gap in results)
    longest = max(gap for _, gap in results)
    return f"| {title} | {read} | {lost} | {stalled} | {longest * 1000:.0f} ms |"


def main() -> None:
    load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores{load}.\n")
    known = [screenshot(seed, (800, 540), 3, 1_000_000) for seed in range(20)]
    with servers() as ports:
        history = latency_row("20 known 1 MB images", ports, conversation(100_000, known), 60, 30)
        print("| Request | Body | Direct | Proxied | Ratio | Added | Added, p95 | Target |")
        print("|---|---|---|---|---|---|---|---|")
        print(latency_row("No image, short", ports, conversation(0, []), 500, 3))
        print(latency_row("No image, long", ports, conversation(400_000, []), 200, 3))
        print(history)
        print(
            f"\nTimes are medians. Below, {STREAMS} streams at once, each with an event every "
            f"{EVENT_SECONDS * 1000:.0f} ms. A stall is a silence of over {STALL_SECONDS:g} s.\n"
        )
        print("| Streams | New 1920x1080 image read in | Lost | Stalled | Longest silence |")
        print("|---|---|---|---|---|")
        direct, proxied = ports
        new = screenshot(99, (1920, 1080), 42)
        print(asyncio.run(streams_row("Direct", direct, direct, None)))
        print(asyncio.run(streams_row("Proxied", proxied, direct, new)))


if __name__ == "__main__":
    main()
