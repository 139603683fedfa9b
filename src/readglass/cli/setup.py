"""`setup`: choosing a vision model."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from readglass.cli.batch import waiting
from readglass.cli.config import read_key, save
from readglass.cli.output import say
from readglass.cli.upkeep import engine_checks, report
from readglass.errors import UsageError
from readglass.glass import Glass
from readglass.models.endpoint import Endpoint
from readglass.models.presets import presets

if TYPE_CHECKING:
    from readglass.models.discovery import Offer

_OTHER = "custom"


def setup(
    provider: Annotated[
        str | None,
        typer.Option(
            help="A preset, dsh:<id>, or local to upload nothing.",
            autocompletion=lambda incomplete: [
                name for name in (*presets(), "local") if name.startswith(incomplete)
            ],
        ),
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="Any endpoint.")] = None,
    model: Annotated[str | None, typer.Option(help="The vision model.")] = None,
    api: Annotated[str | None, typer.Option(help="openai or anthropic.")] = None,
    api_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="A key to save; - reads it from standard input."),
    ] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable that holds the key.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Then prove that the model sees.")] = False,
) -> None:
    """Choose a vision model. With no options, it offers the keys and servers that it finds."""
    flags = {
        "provider": provider,
        "base_url": base_url,
        "model": model,
        "api": api,
        "api_key": read_key() if api_key == "-" else api_key,
        "api_key_env": api_key_env,
    }
    changes: dict[str, Any] = {name: value for name, value in flags.items() if value}
    with Glass() as glass:
        if not changes:
            changes = _interview(glass)
            check = check or typer.confirm("Send a test picture, to prove that it sees?", True)
        if changes.keys() & {"provider", "base_url"}:  # A new endpoint keeps nothing of the old.
            changes = (
                dict.fromkeys(("provider", "base_url", "model", "api", "fallback_models")) | changes
            )
        save(glass, changes)
    if check:
        report([one for one in engine_checks() if one.name == "vision model"])
    else:
        say("`readglass doctor` proves that it works.")


def _interview(glass: Glass) -> dict[str, Any]:
    from readglass.background import block_on
    from readglass.models.discovery import discover

    with waiting("Looking for keys and local servers"):
        offers = {offer.preset.name: offer for offer in block_on(discover(glass.router))}
    for name, offer in offers.items():
        found = (
            f"key in {offer.variable}" if offer.variable else f"running at {offer.preset.base_url}"
        )
        say(f"Found {name}: {offer.preset.title}, {found}")
    if not offers:
        say("Found no key and no local server.")
    choices = [*dict.fromkeys([*offers, *presets()]), _OTHER, "local"]
    say(f"Providers: {', '.join(choices)} (uploads nothing).")
    if not sys.stdin.isatty():
        example = next(iter(offers), "zhipu")
        raise UsageError(
            f"Choose one with an option, as in `readglass setup --provider {example}`."
        )
    while (
        name := typer.prompt("Provider", next(iter(offers), None)).strip().lower()
    ) not in choices:
        say("Type one of the names above.")
    return {"provider": name} if name == "local" else _details(name, offers.get(name))


def _details(name: str, offer: "Offer | None") -> dict[str, Any]:
    preset = presets().get(name)
    changes: dict[str, Any] = {"provider": preset and name}
    if preset is None or (preset.local and offer is None):
        changes["base_url"] = typer.prompt("Base URL", preset and preset.base_url)
    if offer is None:
        optional = preset is None or preset.local
        if key := read_key("API key (Enter for none)" if optional else "API key"):
            changes["api_key"] = key
    if offer and offer.models:
        say(f"It serves: {', '.join(offer.models)}")
    usual = Endpoint(provider=name).models
    model = typer.prompt("Vision model", next(iter(usual or (offer.models if offer else ())), None))
    # Naming the preset's own model would switch off its fallbacks.
    return changes if [model] == usual[:1] else changes | {"model": model}
