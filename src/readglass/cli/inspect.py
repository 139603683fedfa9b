"""`find`, `diff` and `colors`."""

from pathlib import Path
from typing import Annotated

import typer

from readglass.cli.findings import print_changes, print_colors, print_matches
from readglass.cli.options import SOURCE_HELP, JsonOption, PageOption, RegionOption

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]


def find(
    source: Source,
    what: Annotated[
        str,
        typer.Argument(
            metavar="WHAT",
            help='Text, or a thing such as "the gear icon". Text in quotes is never uploaded.',
            show_default=False,
        ),
    ],
    region: RegionOption = None,
    page: PageOption = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a copy with the boxes drawn on it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print the boxes of some text or of a thing. The vision model points out things."""
    print_matches(source, what, region, page, out, as_json=as_json)


def diff(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help=SOURCE_HELP, show_default=False)],
    after: Annotated[
        str, typer.Argument(metavar="AFTER", help="Boxes are in its pixels.", show_default=False)
    ],
    region: RegionOption = None,
    page: PageOption = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write both images with the regions marked.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print what changed between two images, and where. Nothing leaves this machine."""
    print_changes(before, after, region, page, out, as_json=as_json)


def colors(
    source: Source, region: RegionOption = None, page: PageOption = 1, as_json: JsonOption = False
) -> None:
    """Print exact colours, their shares and the contrast of text. Nothing leaves this machine."""
    print_colors(source, region, page, as_json=as_json)
