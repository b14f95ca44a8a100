"""The pipeline for one report."""

from typing import Any

import dagster as dg

from finnote_pipeline.assets import metadata
from finnote_pipeline.assets.partitions import reports
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pipeline.report import INPUTS, StoredReport
from finnote_pipeline.storage.warehouse.publish import publish_if_cheap

Report = dg.ResourceParam[StoredReport]
Result = dg.MaterializeResult[None]


def _result(report: StoredReport, stage: str, shown: dict[str, Any]) -> Result:
    return dg.MaterializeResult(metadata=shown, data_version=dg.DataVersion(report.keys[stage]))


def report_pdf(report: Report) -> Result:
    """The stored copy of the file."""
    registration = report.registration
    shown: dict[str, Any] = {"file_name": registration.file_name, "sha256": registration.sha256}
    shown["bytes"] = report.pdf().stat().st_size
    return dg.MaterializeResult(metadata=shown, data_version=dg.DataVersion(report.report_id))


def parsed_pages(report: Report) -> Result:
    """Characters, rules and fills of each page, from its text layer or by OCR."""
    parsed = report.parsed()
    lines = ((page.number, span.text) for page in parsed.pages for span in page.spans)
    shown = {"pages": parsed.page_count, "unread_pages": len(parsed.unread)}
    return _result(report, "parsed_pages", shown | {"preview": metadata.preview(["page", "text"], lines)})


def table_regions(report: Report) -> Result:
    """The outline, and the grids on each page."""
    document = report.document()
    grids = sum(isinstance(block, Grid) for page in document.pages for block in page.blocks)
    return _result(report, "table_regions", {"pages": document.page_count, "grids": grids})


def structured_tables(report: Report) -> Result:
    """Whole tables, joined across pages."""
    return _result(report, "structured_tables", metadata.of_tables(report.tables()))


def report_profile(report: Report) -> Result:
    """The company, calendar, currency and scale."""
    who = report.profile()
    shown = metadata.preview(["code", "name", "period_end"], [(who.company_code, who.company_name, who.period_end)])
    return _result(report, "report_profile", {"preview": shown})


def hidden_tables(report: Report) -> Result:
    """Tables that are written as sentences."""
    return _result(report, "hidden_tables", metadata.of_tables(report.hidden_tables()))


def normalized_facts(report: Report) -> Result:
    """Facts with their unit, period and scope, and the sums that they should satisfy."""
    extraction = report.extraction()
    return _result(report, "normalized_facts", metadata.of_facts(extraction, extraction.facts))


def published_facts(report: Report) -> Result:
    """The facts that the gate lets through, as a Parquet record and in the warehouse."""
    verdict, outcome = report.verdict(), report.commit()
    status = publish_if_cheap(report.home)
    if verdict.blocked:  # reached only when the check was left out of the run
        raise dg.Failure(f"The report is blocked: {verdict.blocked}", allow_retries=False)
    extraction = report.reviewed.extraction
    shown = metadata.of_facts(extraction, [f for f in extraction.facts if f.fact_id not in verdict.quarantined])
    shown["checked_share"] = round(outcome.checked / max(outcome.published, 1), 4)
    return _result(report, "published_facts", shown | {"quarantined": outcome.quarantined, "warehouse": status})


@dg.asset_check(asset="normalized_facts", blocking=True, partitions_def=reports)
def totals(report: Report) -> dg.AssetCheckResult:
    """The expectation suites. Failed sums are a warning, and their members are quarantined; an unsound report stops."""
    verdict = report.verdict()
    shown = metadata.of_verdict(report.reviewed.extraction, verdict)
    shown["data_docs"] = dg.MetadataValue.path(str(report.store.data_docs(report.report_id)))
    if verdict.blocked:
        report.commit()  # withdraws whatever an earlier verdict let through
        publish_if_cheap(report.home)
        return dg.AssetCheckResult(passed=False, description=f"Blocked: {verdict.blocked}", metadata=shown)
    return dg.AssetCheckResult(passed=not shown["failed_sums"], severity=dg.AssetCheckSeverity.WARN, metadata=shown)


def report_assets(versions: dict[str, str]) -> list[dg.AssetsDefinition]:
    inputs = INPUTS | {"report_pdf": (), "parsed_pages": ("report_pdf",), "published_facts": ("normalized_facts",)}
    versions = versions | {"published_facts": f"{versions['totals']}-{versions['published_facts']}"}
    steps = (
        report_pdf,
        parsed_pages,
        table_regions,
        structured_tables,
        report_profile,
        hidden_tables,
        normalized_facts,
        published_facts,
    )
    return [
        dg.asset(
            deps=inputs[step.__name__],
            code_version=versions.get(step.__name__, "1"),
            partitions_def=reports,
            group_name="reports",
        )(step)
        for step in steps
    ]
