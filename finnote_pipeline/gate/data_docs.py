"""Great Expectations' Data Docs for one report: a page for each suite.

Only the report's own pages are rendered, so the cost does not grow with the number of reports.
"""

import re
from functools import cache
from html import escape
from typing import Any

from great_expectations.core import ExpectationSuiteValidationResult, RunIdentifier
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

# The stock page loads scripts, styles and a logo from other hosts. This one stands alone.
_OUTSIDE = re.compile(r"<script\b.*?</script>|<link\b[^>]*>|<img\b[^>]*>|<nav\b.*?</nav>|<footer\b.*?</footer>", re.S)
_HEAD = """<head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font-family:sans-serif;margin:2em} table{border-collapse:collapse;margin:.5em 0}
td,th{border:1px solid #ccc;padding:.3em .6em;text-align:left;vertical-align:top}
.modal,.col-lg-2,.collapse,[data-toggle=collapse]{display:none}
.text-success::after{content:"✓";color:green} .text-danger::after{content:"✗";color:#b00}</style>"""


def render_page(result: ExpectationSuiteValidationResult, title: str) -> str:
    heading: Any = {
        "run_id": RunIdentifier(escape(title)),
        "active_batch_definition": {"data_asset_name": escape(title)},
    }
    result.meta.update(heading)
    for outcome in result.results:
        outcome.result = _as_text(outcome.result)
    page = _view().render(ValidationResultsPageRenderer().render(result))
    return _OUTSIDE.sub("", page).replace("<head>", _HEAD, 1)


@cache
def _view() -> DefaultJinjaPageView:
    return DefaultJinjaPageView()


def _as_text(value: Any) -> Any:
    """The renderer copies values into the page as they are, and these come from the report."""
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return escape(value) if isinstance(value, str) else value
