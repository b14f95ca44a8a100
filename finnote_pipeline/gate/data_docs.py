"""Great Expectations' Data Docs for one report: a page for each suite, and their index.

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
_LINK = re.compile(r"<a\b[^>]*>(.*?)</a>", re.S)  # to pages of a whole site, which is not built
_HEAD = """<head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font-family:sans-serif;margin:2em} table{border-collapse:collapse;margin:.5em 0}
td,th{border:1px solid #ccc;padding:.3em .6em;text-align:left;vertical-align:top}
.modal,.col-lg-2,.collapse,[data-toggle=collapse]{display:none}
.text-success::after{content:"✓";color:green} .text-danger::after{content:"✗";color:#b00}</style>"""


def render_pages(results: dict[str, ExpectationSuiteValidationResult], title: str) -> dict[str, str]:
    """Each page by its file name."""
    rows = "".join(
        f'<tr><td><a href="{name}.html">{name}</a></td><td>{result.statistics["successful_expectations"]} of '
        f"{result.statistics['evaluated_expectations']} expectations met</td></tr>"
        for name, result in results.items()
    )
    index = f'<a href="../index.html">All reports</a><h1>{escape(title)}</h1><table>{rows}</table>'
    pages = {f"{name}.html": render_page(result, title) for name, result in results.items()}
    return pages | {"index.html": f"<!DOCTYPE html>{_HEAD}<title>{escape(title)}</title></head>{index}"}


def render_page(result: ExpectationSuiteValidationResult, title: str) -> str:
    heading: Any = {
        "run_id": RunIdentifier(escape(title)),
        "active_batch_definition": {"data_asset_name": escape(title)},
        "batch_kwargs": {"data_asset_name": escape(title)},
    }
    result.meta.update(heading)
    for outcome in result.results:
        outcome.result = _as_text(outcome.result)
    page = _view().render(ValidationResultsPageRenderer().render(result))
    page = _LINK.sub(r"\1", _OUTSIDE.sub("", page)).replace("<head>", _HEAD, 1)
    return page.replace("<body>", f'<body><a href="index.html">{escape(title)}</a>', 1)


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
