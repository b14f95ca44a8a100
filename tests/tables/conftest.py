import pytest

from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless


@pytest.fixture(params=[None, WEIGHTS], ids=["alignment", "network"])
def grids_of(request):
    def find(paper):
        page = paper.read()
        return find_borderless(page, page.spans, [], request.param)

    return find
