"""From what a reviewer types, on the command line or in a form, to a request."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import Action
from finnote_pipeline.model.profile import ProfileCorrection
from finnote_pipeline.model.table import Scope
from finnote_pipeline.pipeline.typed import read_code, read_date
from finnote_pipeline.review.corrections import TypedCorrection, read_currency, read_scale
from finnote_pipeline.review.subjects import ReviewRequest

CHOICES = {
    "scope": get_args(Scope),
    "market": ("cn", "hk", "tw", "us", "ca", "au", "jp", "uk", "eu"),
    "report_type": ("annual", "interim", "quarterly", "audit", "prospectus", "other"),
    "decimal_mark": ("point", "comma"),
}


def read_request(
    action: Action, reason: str, reviewer: str, options: Mapping[str, Sequence[str]], shown: Sequence[str] = ()
) -> ReviewRequest:
    """The options are those of `finnote review correct`. One that is blank is not given."""

    def given(name: str, read: Callable[[str], Any] = str) -> Any:
        text = "".join(options.get(name, ())[:1]).strip()
        if text and name in CHOICES and (text := text.lower()) not in CHOICES[name]:
            raise FinnoteError(f"--{name.replace('_', '-')} {text}: give one of {', '.join(CHOICES[name])}")
        return read(text) if text else None

    typed = TypedCorrection(
        given("value"),
        given("unit"),
        given("scope"),
        given("period_start", lambda text: read_date(text, "--period-start")),
        given("period_end", read_date),
        given("scale", read_scale),
        given("label"),
        tuple(headings) if "".join(headings := options.get("heading", ())).strip() else (),
        given("name"),
    )
    profile = ProfileCorrection(
        given("company_code", read_code),
        given("company_name"),
        given("market"),
        given("report_type"),
        currency=given("currency", read_currency),
        dollar=given("dollar", read_currency),
        decimal_comma=given("decimal_mark", "comma".__eq__),
    )
    return ReviewRequest(action, reason, reviewer, typed, profile, tuple(shown))
