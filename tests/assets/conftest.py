import pytest

from finnote_pipeline.assets.build import build_definitions
from finnote_pipeline.assets.instance import open_instance


@pytest.fixture
def instance(home):
    with open_instance(home) as instance:
        yield instance


@pytest.fixture
def defs(home):
    return build_definitions(home)
