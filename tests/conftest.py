"""Every test gets an empty readglass home, and none of the machine's keys, settings or proxies."""

import os
import re

import pytest
from hypothesis import settings

from readglass import Glass
from tests.support.drawing import png, screen
from tests.support.mock_vlm import MockVLM

AMBIENT = re.compile(r"(?i)READGLASS_(?!TEST_).*|.*_API_(KEY|TOKEN)|.*_proxy|DSH_HOME")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    """Also covers the fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if AMBIENT.fullmatch(name)]:
            patch.delenv(name)
        patch.setenv("READGLASS_HOME", str(tmp_path_factory.mktemp("readglass")))
        patch.setenv("DSH_HOME", str(tmp_path_factory.mktemp("dsh") / "absent"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("READGLASS_HOME", str(folder))
    return folder


@pytest.fixture
def vlm():
    with MockVLM() as mock:
        yield mock


@pytest.fixture
def glass(vlm):
    """A `Glass` whose vision model is `vlm`."""
    with Glass(base_url=vlm.base_url, model="mock-vlm") as instance:
        yield instance


@pytest.fixture(scope="session")
def shot(tmp_path_factory):
    """A small screenshot that says "Order 7315 shipped"."""
    path = tmp_path_factory.mktemp("shots") / "shot.png"
    path.write_bytes(png(screen("Order 7315 shipped")))
    return path
