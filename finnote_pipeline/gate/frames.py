"""An extraction as the three frames that the suites judge.

Pandas holds floats, so whatever must be exact is worked out in decimals first.
"""

import pandas as pd

from finnote_pipeline.gate.verdict import describe
from finnote_pipeline.model.fact import Check, Extraction, Fact

_FACT_COLUMNS = ("source", "note", "topic", "scope", "period_type", "period_end")
_FACT_COLUMNS_NUMERIC = ("decimals", "confidence", "page", "is_total", "scale")


def sums_frame(checks: list[Check]) -> pd.DataFrame:
    residuals = [check.printed - check.expected for check in checks]
    excesses = [abs(residual) - check.tolerance for residual, check in zip(residuals, checks, strict=True)]
    return pd.DataFrame(
        {
            "where": [describe(check) for check in checks],
            "kind": [check.kind for check in checks],
            "label": [check.label for check in checks],
            "page": [check.page for check in checks],
            "table_id": [check.table_id for check in checks],
            "addends": [len(check.addends) for check in checks],
            "is_advisory": [check.advisory for check in checks],
            "residual": [float(residual) for residual in residuals],
            "tolerance": [float(check.tolerance) for check in checks],
            "excess": [float(excess) for excess in excesses],
        }
    )


def facts_frame(facts: list[Fact]) -> pd.DataFrame:
    columns = {name: [getattr(fact, name) for fact in facts] for name in _FACT_COLUMNS + _FACT_COLUMNS_NUMERIC}
    columns["unit"] = [fact.unit.code for fact in facts]
    columns["unit_source"] = [fact.basis.scale for fact in facts]
    for part in ("currency", "period", "scope"):
        columns[f"{part}_source"] = [getattr(fact.basis, part) for fact in facts]
    columns["value"] = [float("nan") if fact.value is None else float(fact.value) for fact in facts]
    columns["where"] = [f"{fact.raw_text} on page {fact.page}" for fact in facts]
    return pd.DataFrame(columns)


def report_frame(extraction: Extraction, failed_checks: set[str], quarantined_facts: int) -> pd.DataFrame:
    profile = extraction.profile
    sums = [check for check in extraction.checks if not check.advisory]
    failed = sum(check.check_id in failed_checks for check in sums)
    row = {
        "where": "the report",
        "company_code": profile.company_code,
        "company_name": profile.company_name,
        "market": profile.market,
        "report_type": profile.report_type,
        "period_end": profile.period_end,
        "pages": extraction.page_count,
        "unread_pages": len(extraction.unread),
        "tables": len(extraction.tables),
        "facts": len(extraction.facts),
        "quarantined_facts": quarantined_facts,
        "sums": len(sums),
        "failed_sums": failed,
        "failed_share": failed / max(len(sums), 1),
    }
    return pd.DataFrame([row])
