"""The `readglass` command."""

import os
import sys
from collections.abc import Sequence

from readglass.cli import output
from readglass.errors import ReadglassError, UsageError


def main(arguments: Sequence[str] | None = None) -> None:
    output.prepare_streams()
    try:
        _run(None if arguments is None else list(arguments))
        sys.stdout.flush()
    except ReadglassError as error:
        output.warn(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As with `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _run(given: list[str] | None) -> None:
    arguments = sys.argv[1:] if given is None else given
    sources = [argument for argument in arguments[1:] if argument != "--json"]
    plain = sources and not any(s.startswith("-") or "*" in s for s in sources)
    if arguments[:1] == ["read"] and plain:
        # Loading the option parser would be a tenth of the time of the commonest call.
        from readglass.cli.batch import print_readings

        print_readings(sources, None, 1, as_json="--json" in arguments)
    else:
        from readglass.cli.app import app

        app(given, prog_name="readglass")  # With None, it expands wildcards on Windows.
