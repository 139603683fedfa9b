import pytest

from readglass import Glass
from readglass.cli import main
from readglass.models import chain


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(chain, "RETRY_PAUSES", (0.01, 0.01))


@pytest.fixture
def make_glass(vlm):
    """Makes a `Glass` that asks `vlm`, with further settings."""
    made = []

    def make(**settings):
        made.append(Glass(**{"base_url": vlm.base_url, "model": "mock-vlm", **settings}))
        return made[-1]

    yield make
    for glass in made:
        glass.close()


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives its exit status, output and errors."""

    def run(*arguments):
        try:
            main([str(argument) for argument in arguments])
            status = 0
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def configured(vlm, monkeypatch):
    """Points the variables at `vlm`."""
    monkeypatch.setenv("READGLASS_BASE_URL", vlm.base_url)
    monkeypatch.setenv("READGLASS_MODEL", "mock-vlm")
