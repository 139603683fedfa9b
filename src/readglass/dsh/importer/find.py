"""Finding the older plugins' settings, wherever their users saved them."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from readglass.dsh.files import read_json, read_yaml
from readglass.dsh.home import DshHome
from readglass.dsh.importer.patches import Row, apply_patch
from readglass.dsh.importer.plugins import JOHNOOOOOO, OldPlugin, identify, plugin_in_package
from readglass.dsh.profile import PATCH, Profile
from readglass.errors import SettingsError

# dsh renames `settings.yaml` when it has moved what it could into a profile.
_MOVED_SETTINGS = "settings.yaml.imported"


@dataclass
class Finding:
    """One plugin with one configuration, in any number of profiles."""

    plugin: OldPlugin
    config: dict[str, Any]
    files: list[Path]
    disabled: bool = False
    running: list[tuple[Path, str]] = field(default_factory=list)
    """Each row that dsh still loads: the patch file that can switch it off, and its id."""


@dataclass
class Search:
    home: DshHome

    def findings(self) -> list[Finding]:
        """Raises `SettingsError` for a file that cannot be read, rather than miss a setting."""
        found = [finding for profile in self.home.profiles() for finding in self._in(profile)]
        if not self.home.profiles():
            found += self._from_rows(self._patched({}, self.home.patch), None)
        found += self._in_early_config()
        for name in (_MOVED_SETTINGS, "settings.yaml"):
            self._add_sections(found, self.home.path / name)
        self._add_endpoint_files(found)
        return _merged([finding for finding, _ in found])

    def _in(self, profile: Profile) -> list[tuple[Finding, Row]]:
        on = profile.bundles()
        origins = profile.dependencies()
        rows: dict[str, Row] = {}
        for name in [name for name in origins if name not in on]:
            self._add_package(rows, profile, name, origins[name])
        for row in rows.values():
            row.disabled = True
        for name in on:
            self._add_package(rows, profile, name, origins.get(name, ""))
        return self._from_rows(self._patched(rows, profile.patch, self.home.patch), profile)

    def _add_package(self, rows: dict[str, Row], profile: Profile, name: str, origin: str) -> None:
        package = profile.package(name)
        try:
            patch = package / read_json(package / "package.json")["dsh"]["bundle"]["patch"]
        except (SettingsError, KeyError, TypeError):
            patch = package / PATCH
        plugin = plugin_in_package(name, str(origin))
        if patch.exists():
            with suppress(SettingsError):  # Another package's file is not the user's to mend.
                self._patched(rows, patch)
        elif plugin:  # Some work with no settings, so one whose files are gone still counts.
            apply_patch(rows, profile.manifest, [{"insert": [{"id": plugin.row_id, "name": name}]}])
        for row in rows.values():
            if plugin and row.name == name and plugin.repository in str(origin):
                row.name = plugin.repository

    def _patched(self, rows: dict[str, Row], *patches: Path) -> list[Row]:
        for path in patches:
            apply_patch(rows, path, read_yaml(path))
        return list(rows.values())

    def _from_rows(self, rows: list[Row], profile: Profile | None) -> list[tuple[Finding, Row]]:
        found = []
        for row in rows:
            plugin = identify(row.id, row.name, row.config)
            if plugin is None or not (row.inserted or row.config):
                continue
            finding = Finding(plugin, dict(row.config), row.files, row.disabled)
            if row.inserted and not row.disabled:
                # The home's patch is applied last, so a row that it touches is switched off there.
                in_home = profile is None or self.home.patch in row.files
                finding.running.append(
                    (profile.patch if profile and not in_home else self.home.patch, row.id)
                )
            found.append((finding, row))
        return found

    def _in_early_config(self) -> list[tuple[Finding, Row]]:
        """`config.yaml`, which dsh no longer reads, holds rows or sections."""
        path = self.home.path / "config.yaml"
        content = read_yaml(path)
        rows: dict[str, Row] = {}
        if isinstance(content, dict):
            for name, value in content.items():
                entries = value if isinstance(value, list) else [{"id": name, "config": value}]
                apply_patch(rows, path, entries)
        else:
            apply_patch(rows, path, content)
        return [
            (Finding(plugin, dict(row.config), [path], row.disabled), row)
            for row in rows.values()
            if (plugin := identify(row.id, row.name, row.config))
        ]

    def _add_sections(self, found: list[tuple[Finding, Row]], path: Path) -> None:
        sections = read_yaml(path)
        for name, section in sections.items() if isinstance(sections, dict) else ():
            plugin = isinstance(section, dict) and identify(name, "", section, is_section=True)
            if not plugin:
                continue
            # With no telling key, a section belongs to whichever plugin has a row of its name.
            telling = bool(plugin.marks & section.keys())
            owners = [
                (finding, row)
                for finding, row in found
                if finding.plugin is plugin or (not telling and row.id == name)
            ]
            for finding, row in owners:
                newer = row.config if row.overridden and path.name == _MOVED_SETTINGS else {}
                finding.config |= section | newer
                finding.files.append(path)
            if not owners:
                found.append((Finding(plugin, dict(section), [path]), Row(name)))

    def _add_endpoint_files(self, found: list[tuple[Finding, Row]]) -> None:
        usual = self.home.path / "vision-model.json"
        if usual.exists() and not any(finding.plugin is JOHNOOOOOO for finding, _ in found):
            found.append((Finding(JOHNOOOOOO, {}, []), Row(JOHNOOOOOO.row_id)))
        for finding, _ in found:
            if finding.plugin is JOHNOOOOOO:
                named = finding.config.pop("configPath", None)
                path = self._expanded(named) if named and isinstance(named, str) else usual
                if endpoint := read_json(path):
                    finding.config |= endpoint
                    finding.files.append(path)

    def _expanded(self, path: str) -> Path:
        return self.home.path / Path(path.replace("$DSH_HOME", str(self.home.path))).expanduser()


def still_running(home: DshHome) -> list[str]:
    """A sentence for each older plugin that dsh loads."""
    try:
        names = [
            finding.plugin.repository for finding in Search(home).findings() if finding.running
        ]
    except SettingsError:
        return []
    return [
        f"{name} is still on; `readglass import` takes over from it"
        for name in dict.fromkeys(names)
    ]


def _merged(findings: list[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for finding in findings:
        same = (f for f in merged if (f.plugin, f.config) == (finding.plugin, finding.config))
        if (first := next(same, None)) is None:
            merged.append(first := finding)
        first.disabled &= finding.disabled
        first.files = list(dict.fromkeys(first.files + finding.files))
        first.running = list(dict.fromkeys(first.running + finding.running))
    return merged
