from datetime import date

import pytest
from homes import extraction, fact, invoke, rows, store_report

from finnote_pipeline.model.unit import Unit
from finnote_pipeline.storage.warehouse.publish import publish

LAST_YEAR = date(2023, 12, 31)


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, []),
        ({"scale": 3}, [("scale",)]),
        ({"unit": Unit("money", "USD")}, [("currency",)]),
        ({"period_end": date(2022, 12, 31)}, [("period",)]),
        ({"scope": "parent"}, [("scope",)]),
        ({"period_end": date(2024, 12, 31)}, []),  # a balance that has not moved
    ],
)
def test_next_years_comparative_must_mean_what_this_years_figure_did(home, change, found):
    printed = {"row_path": ("存货",), "period_end": LAST_YEAR}
    store_report(home, "2023.pdf", extraction([fact("a", "12345.67", **printed)], period_end=LAST_YEAR)).commit()
    store_report(home, "2024.pdf", extraction([fact("b", "12345.67", **printed | change)])).commit()
    publish(home)
    assert rows(home, "SELECT differs_in FROM conflicts") == found
    for options in ([], ["--report", "2023.pdf"], ["--report", "2024.pdf"]):
        listed = invoke(home, "review", *options).output
        assert ("another meaning" in listed) == bool(found), listed
        assert all(part in listed for (part,) in found)
