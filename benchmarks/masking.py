"""How many secrets leave the machine, and how much else is hidden, on screens drawn by Chromium.

    python -m benchmarks.masking [--screens N] [--seed N] [--tuning] [--keep FOLDER]

Each screen goes through `Glass.aask` to a backend that keeps the request. A secret is gone when no
three characters of it in a row are left in the upload, and no six in a row in the prompt. A
harmless item is masked when any character of it is painted over.
"""

import argparse
import asyncio
import html
import io
import re
import secrets
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from PIL import Image, ImageStat
from playwright.async_api import Browser, async_playwright

from benchmarks.masking_cases import HARMLESS, HELD_OUT, SECRETS, TUNING
from readglass import Glass
from readglass.images.limits import Limits
from readglass.models.backend import Reply, Request

FIXED = ["DejaVu Sans Mono", "Liberation Mono", "JetBrains Mono", "Noto Sans Mono", "Fira Code"]
PROPORTIONAL = ["Liberation Sans", "DejaVu Sans", "Noto Sans", "Inter", "Roboto"]
THEMES = [("#1e1e1e", "#d4d4d4"), ("#fff", "#1f2328"), ("#300a24", "#eee"), ("#fdf6e3", "#586e75")]
PAINT = 64
FIELD = re.compile(rf"\{{({'|'.join([*SECRETS, *(f'!{name}' for name in HARMLESS)])})\}}")
CHARACTER_BOXES = """() => [...document.querySelectorAll('span')].map(span =>
  [...span.textContent].flatMap((character, at) => {
    const range = new Range();
    range.setStart(span.firstChild, at);
    range.setEnd(span.firstChild, at + 1);
    const box = [...range.getClientRects()].at(-1);
    return character.trim() ? [[box.left, box.top, box.right, box.bottom]] : [];
  }))"""


@dataclass
class Item:
    text: str
    secret: bool
    template: str


class Recorder:
    model, endpoint, limits = "recorder", "benchmark", Limits(max_pixels=10**7)
    request: Request

    async def complete(self, request: Request) -> Reply:
        self.request = request
        return Reply("seen")

    async def host(self, *_: object) -> list["Recorder"]:
        return [self]


def row(r: Random, template: str, items: list[Item]) -> str:
    def marked(text: str, secret: bool) -> str:
        items.append(Item(text, secret, template))
        return f"<span>{html.escape(text)}</span>"

    def field(match: re.Match[str]) -> str:
        name = match[1]
        return marked((SECRETS | HARMLESS)[name.lstrip("!")](r), name in SECRETS)

    if template.startswith("!"):
        return f"<div>{marked(template[1:], False)}</div>"
    cells = FIELD.sub(field, html.escape(template)).split("\t")
    return f"<section><div>{'</div><div>'.join(cells)}</div></section>"


def page_of(r: Random, templates: dict[str, list[str]]) -> tuple[str, list[Item]]:
    chosen = r.sample(templates["secret"], 4) + r.sample(templates["harmless"], 8)
    r.shuffle(chosen)
    items: list[Item] = []
    rows = "".join(row(r, template, items) for template in chosen)
    paper, ink = r.choice(THEMES)
    if r.random() < 0.7:  # A terminal or an editor.
        look = f"'{r.choice(FIXED)}',monospace; word-break:break-all"
    else:
        look = f"'{r.choice(PROPORTIONAL)}',sans-serif; overflow-wrap:anywhere"
    style = f"""
        body {{ margin:10px {r.choice([10, 10, 10, 160])}px 10px 10px; background:{paper};
                color:{ink}; white-space:pre-wrap; font-variant-ligatures:none;
                font:{r.randint(13, 16)}px/{r.choice([1.25, 1.4, 1.6])} {look} }}
        section {{ display:flex }} section div:not(:last-child) {{ flex:0 0 210px }}"""
    return f"<style>{style}</style><body lang=zh>{rows}", items


def is_painted(upload: Image.Image, box: list[float], scale: float) -> bool:
    x0, y0, x1, y1 = (value * scale for value in box)
    inset_x, inset_y = 0.25 * (x1 - x0), 0.3 * (y1 - y0)
    core = (int(x0 + inset_x), int(y0 + inset_y), int(x1 - inset_x) + 1, int(y1 - inset_y) + 1)
    low, high = ImageStat.Stat(upload.crop(core)).extrema[0]
    return PAINT - 6 <= low <= high <= PAINT + 6


def in_prompt(item: Item, items: list[Item], prompt: str) -> bool:
    elsewhere = " ".join(other.template + other.text * (not other.secret) for other in items)
    runs = (item.text[at : at + 6] for at in range(len(item.text) - 5))
    return any(run in prompt and run not in elsewhere for run in runs)


async def measure(
    browser: Browser, glass: Glass, r: Random, options: argparse.Namespace
) -> Counter[str]:
    markup, items = page_of(r, TUNING if options.tuning else HELD_OUT)
    width = r.randrange(640, 1020)
    page = await browser.new_page(
        viewport={"width": width, "height": 300}, device_scale_factor=r.choice([1, 1, 1.25, 1.5, 2])
    )
    await page.set_content(markup)
    boxes = await page.evaluate(CHARACTER_BOXES)
    shot = await page.screenshot(full_page=True)
    await page.close()

    recorder = Recorder()
    await glass.aask(shot, "What is this?", host=recorder.host)
    (sent,) = recorder.request.images
    upload = Image.open(io.BytesIO(sent.data)).convert("L")
    counts: Counter[str] = Counter()
    for item, characters in zip(items, boxes, strict=True):
        left = "".join(
            ".x"[not is_painted(upload, box, upload.width / width)] for box in characters
        )
        if item.secret:
            faults = {
                "in pixels": "xxx" in left,
                "in prompt": in_prompt(item, items, recorder.request.text),
            }
            faults["leaked"] = any(faults.values())
        else:
            faults = {"masked": "." in left}
        counts.update([key for key, found in faults.items() if found])
        counts["secrets" if item.secret else "harmless"] += 1
        if options.keep and any(faults.values()):
            name = options.keep / secrets.token_hex(3)
            name.with_suffix(".png").write_bytes(shot)
            name.with_suffix(".txt").write_text(recorder.request.text, "utf-8")
            print(
                name.name,
                "leaked" if item.secret else "masked",
                repr(item.template),
                item.text[:70],
                left[:130],
            )
    return counts


async def main(options: argparse.Namespace) -> None:
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home:
        glass = Glass(env={"READGLASS_HOME": home}, cache=False, max_images=1)
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for number in range(options.screens):
                total += await measure(browser, glass, Random(f"{options.seed}/{number}"), options)
    print(f"seed {options.seed}, {options.screens} screens")
    print(
        f"secrets gone: {1 - total['leaked'] / total['secrets']:.1%} of {total['secrets']} "
        f"({total['in pixels']} left in the pixels, {total['in prompt']} in the prompt)"
    )
    print(f"harmless masked: {total['masked'] / total['harmless']:.2%} of {total['harmless']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--screens", type=int, default=150)
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**6), help="fresh by default"
    )
    parser.add_argument("--tuning", action="store_true", help="use the templates tuned against")
    parser.add_argument("--keep", type=Path, help="list the faults, and save their screens here")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(arguments))
