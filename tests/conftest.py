import os

import pytest

from finnote_pipeline.storage.home import Home


@pytest.fixture(autouse=True)
def _own_environment():
    """Opening a home sets environment variables. No test sees another's, nor the developer's."""
    earlier = os.environ.copy()
    for name in earlier:
        if name.startswith("FINNOTE_"):
            del os.environ[name]
    yield
    os.environ.clear()
    os.environ.update(earlier)


@pytest.fixture
def home(tmp_path):
    return Home.open(tmp_path / "home")
