import pytest

from readglass import Glass
from tests.agents.rig import running_proxy
from tests.support.mock_api import MockApi


@pytest.fixture
def api():
    with MockApi() as mock:
        yield mock


@pytest.fixture
def proxy(api):
    with running_proxy(api.url) as client:
        yield client


@pytest.fixture
def configure(home):
    return lambda **changes: Glass().configure(changes)


@pytest.fixture
def describing(vlm, configure):
    """A vision model that every image goes to."""
    configure(base_url=vlm.base_url, model="mock-vlm", describe="always", api_key="vision-key")
    return vlm
