import pytest

from finnote_pipeline.tables.borderless import find_borderless


@pytest.fixture
def grids_of():
    def find(paper):
        page = paper.read()
        return find_borderless(page, page.spans, [])

    return find
