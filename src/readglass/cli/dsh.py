"""`install dsh`, `uninstall dsh` and `import`."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from readglass.cli.output import say, warn
from readglass.errors import UsageError

if TYPE_CHECKING:
    from readglass.doctor import Check
    from readglass.dsh.home import DshHome
    from readglass.dsh.importer.plan import Choose, Option, Plan
    from readglass.dsh.importer.translate import Translation
    from readglass.dsh.profile import Profile

install_app = typer.Typer(help="Add readglass to an agent.", no_args_is_help=True)
uninstall_app = typer.Typer(help="Take readglass out of an agent.", no_args_is_help=True)

_NEXT = "Start or restart dsh, and paste a screenshot."

Profiles = Annotated[
    list[str] | None,
    typer.Option("--profile", metavar="NAME", help="Only this profile. Default: every one."),
]


@install_app.command("dsh")
def install_dsh(
    profile: Profiles = None,
    repair_web: Annotated[
        bool | None,
        typer.Option(help="Repair the page of the dsh from PyPI. Default: if that dsh is found."),
    ] = None,
) -> None:
    """Install the plugin for DeepSeek Harness, in DSH_HOME or ~/.dsh."""
    from readglass.dsh.home import DshHome
    from readglass.dsh.importer.find import still_running
    from readglass.dsh.install import chosen_profiles

    home = DshHome.locate()
    _install(home, chosen_profiles(home, profile or ()), repair_web)
    for warning in still_running(home):
        warn(f"{warning}.")
    say(_NEXT)


@uninstall_app.command("dsh")
def uninstall_dsh(profile: Profiles = None) -> None:
    """Remove the plugin from DeepSeek Harness. Conversations keep their readings."""
    from readglass.dsh.home import DshHome
    from readglass.dsh.install import chosen_profiles, uninstall

    home = DshHome.locate()
    if changed := uninstall(home, chosen_profiles(home, profile) if profile else home.profiles()):
        say(f"Removed from {_named(changed)} in {home.path}.")
    else:
        say(f"The plugin is not installed in {home.path}.")


def import_command(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for consent.")] = False,
    prefer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose settings win: a plugin's author, or readglass."),
    ] = None,
) -> None:
    """Take over the settings of an older vision plugin of dsh, and switch that plugin off."""
    from readglass import Glass
    from readglass.dsh import install
    from readglass.dsh.home import DshHome
    from readglass.dsh.importer.find import Search
    from readglass.dsh.importer.patches import replace_with_backup
    from readglass.dsh.importer.plan import make_plan, saved_settings
    from readglass.dsh.importer.translate import translate

    home, glass = DshHome.locate(), Glass()
    found = [
        translate(finding, lambda name: os.environ.get(name) or home.key(name))
        for finding in Search(home).findings()
    ]
    if not found:
        return say(f"No settings of an older vision plugin were found in {home.path}.")

    for translation in found:
        _show_finding(translation)
    plan = make_plan(found, saved_settings(glass), _chooser(prefer))
    lacking = [p for p in install.chosen_profiles(home) if not install.has_plugin(p)]
    if not (plan.settings or plan.patches or lacking):
        return say("There is nothing left to take over.")
    if lacking:
        install.check_python_will_stay()
    _show_plan(plan, lacking)
    if not (yes or _asked("Go ahead?", "--yes", ["y", "n"]) == "y"):
        return say("Nothing was changed.")

    # The old plugin goes last, so that a failure leaves the user with one that works.
    if plan.settings:
        glass.configure(plan.settings)
        say(f"Saved the settings in {glass.settings_path}.")
    if lacking:
        _install(home, lacking, repair=None, ask=not yes)
    with install.disk_errors():
        for path, content in plan.patches.items():
            backup = replace_with_backup(path, content)
            say(f"Changed {path}." + (f" Its backup is {backup.name}." if backup else ""))
    return say(_NEXT)


def checks() -> list["Check"]:
    from readglass.dsh.checks import run_checks
    from readglass.dsh.home import DshHome

    return run_checks(DshHome.locate())


def _install(
    home: "DshHome", profiles: Sequence["Profile"], repair: bool | None, *, ask: bool = True
) -> None:
    from readglass import Glass
    from readglass.dsh.install import check_python_will_stay, install, needs_repair

    check_python_will_stay()
    if repair is None and (repair := any(map(needs_repair, profiles))):
        say("The dsh from PyPI cannot load its own page without a small repair.")
        if ask and sys.stdin.isatty():
            repair = typer.confirm("Add the repair too?", default=True)
        else:
            say("Adding it too; --no-repair-web leaves it out.")
    install(home, profiles, Glass(), repair=repair)
    say(f"Installed into {_named(profiles)} in {home.path}.")


def _named(profiles: Sequence["Profile"]) -> str:
    return f"the profile{'s' * (len(profiles) > 1)} {', '.join(p.name for p in profiles)}"


def _show_finding(translation: "Translation") -> None:
    finding = translation.finding
    say(f"Found {finding.plugin.repository}{' (switched off)' * finding.disabled} in")
    for path in finding.files:
        say(f"  {path}")
    for reason in translation.left_out:
        say(f"  Left out: {reason}")


def _show_plan(plan: "Plan", lacking: Sequence["Profile"]) -> None:
    say("\nreadglass will")
    for line in _setting_lines(plan.settings):
        say(f"  set {line}")
    if lacking:
        say(f"  install its plugin into {_named(lacking)}")
    for path in plan.patches:
        say(f"  switch the old plugin off in {path}, and keep a backup")


def _setting_lines(settings: Mapping[str, Any]) -> list[str]:
    import json

    from readglass.models.endpoint import shown_url

    def shown(name: str, value: Any) -> str:
        if value is None or name == "api_key":
            return "(none)" if value is None else "(hidden)"
        return json.dumps(shown_url(value) if name == "base_url" else value, ensure_ascii=False)

    return [f"{name} = {shown(name, value)}" for name, value in settings.items()]


def _chooser(prefer: str | None) -> "Choose":
    def choose(options: Sequence["Option"]) -> "Option":
        preferred = [o for o in options if prefer and prefer.lower() in o.label.lower()]
        if len(preferred) == 1:
            return preferred[0]
        say("\nThese disagree:")
        for number, option in enumerate(options, 1):
            say(f"  {number}. {option.label}: {', '.join(_setting_lines(option.settings))}")
        numbers = [str(number) for number in range(1, len(options) + 1)]
        return options[int(_asked("Which should be used?", "--prefer NAME", numbers)) - 1]

    return choose


def _asked(question: str, flag: str, answers: Sequence[str]) -> str:
    while True:
        try:
            answer = input(f"{question} [{'/'.join(answers)}] ").strip().lower()
        except EOFError:
            raise UsageError(
                f"Nothing was changed. Answer in a terminal, or give {flag}."
            ) from None
        if (answer := {"yes": "y", "no": "n"}.get(answer, answer)) in answers:
            return answer
