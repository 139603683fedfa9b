"""The arguments and options that several commands share."""

from typing import Annotated

import typer

SOURCE_HELP = "A path, a URL, - for standard input, clipboard, or the id of a pasted image."

Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help=SOURCE_HELP, show_default=False)
]
RegionOption = Annotated[
    str | None,
    typer.Option("--region", metavar="X0,Y0,X1,Y1", help="Only this part, in the image's pixels."),
]
PageOption = Annotated[
    int, typer.Option("--page", min=1, metavar="N", help="The page or frame, from 1.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")]
