"""The pipeline for one report. Each asset takes its inputs from the IO manager, and returns its output to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import dagster as dg

from finnote_pipeline.assets import metadata, partitions
from finnote_pipeline.assets.events import record_warehouse
from finnote_pipeline.assets.jobs import TOTALS
from finnote_pipeline.assets.resources import IO_MANAGER, RunReports
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.pipeline.finding import all_reports
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import is_cheap_to_publish, publish
from finnote_pipeline.storage.warehouse.reading import WarehouseBusyError

Context = dg.AssetExecutionContext
Reports = dg.ResourceParam[RunReports]
Result = dg.MaterializeResult
REFUSAL_TAG = "finnote/refused"
_REPORTS_SHOWN = 50


@contextmanager
def _report_of(context: Context | dg.AssetCheckExecutionContext, reports: RunReports) -> Iterator[StoredReport]:
    """A fault that the user can mend heads the failure, and tags the run so that the list of runs shows it."""
    report = reports[context.partition_key]
    try:
        yield report
    except FinnoteError as error:
        context.instance.add_run_tags(context.run.run_id, {REFUSAL_TAG: str(error)})
        shown = {"file_name": report.registration.file_name, "cause": str(error)}
        raise dg.Failure(": ".join(shown.values()), shown, allow_retries=False) from None


def _run_stage(context: Context, reports: RunReports, describe: Any, *inputs: object) -> Result[Any]:
    stage = context.asset_key.path[-1]
    with _report_of(context, reports) as report:
        output = report.make(stage, *inputs)
    return Result(value=output, metadata=describe(output), data_version=dg.DataVersion(report.keys[stage]))


def report_pdf(context: Context, reports: Reports) -> Result[Path]:
    """The stored copy of the file."""
    with _report_of(context, reports) as report:
        path, registration = report.pdf(), report.registration
    shown: Any = {"file_name": registration.file_name, "sha256": registration.sha256, "bytes": path.stat().st_size}
    return Result(value=path, metadata=shown, data_version=dg.DataVersion(report.report_id))


def parsed_pages(context: Context, reports: Reports, report_pdf: Path) -> Result[ParsedReport]:
    """Characters, rules and fills of each page, from its text layer or by OCR."""
    return _run_stage(context, reports, metadata.of_pages, report_pdf)


def table_regions(context: Context, reports: Reports, parsed_pages: ParsedReport) -> Result[Document]:
    """The outline, and the grids on each page."""
    return _run_stage(context, reports, metadata.of_document, parsed_pages)


def structured_tables(context: Context, reports: Reports, table_regions: Document) -> Result[list]:
    """Whole tables, joined across pages."""
    return _run_stage(context, reports, metadata.of_tables, table_regions)


def report_profile(
    context: Context, reports: Reports, table_regions: Document, structured_tables: list
) -> Result[Profile]:
    """The company, calendar, currency and scale, with the words that say so."""
    return _run_stage(context, reports, metadata.of_profile, table_regions, structured_tables)


def hidden_tables(
    context: Context, reports: Reports, table_regions: Document, structured_tables: list, report_profile: Profile
) -> Result[list]:
    """Tables that are written as sentences."""
    return _run_stage(context, reports, metadata.of_tables, table_regions, structured_tables, report_profile)


def normalized_facts(
    context: Context,
    reports: Reports,
    table_regions: Document,
    report_profile: Profile,
    structured_tables: list,
    hidden_tables: list,
) -> Result[Extraction]:
    """Facts with their unit, period and scope, and the sums that they should satisfy."""
    inputs = table_regions, report_profile, structured_tables, hidden_tables
    return _run_stage(context, reports, metadata.of_extraction, *inputs)


def published_facts(context: Context, reports: Reports, normalized_facts: Extraction) -> Result[Any]:
    """The facts that the gate lets through, as a Polars frame. They are the report's record in the warehouse."""
    with _report_of(context, reports) as report:
        outcome = report.commit()
        _publish_if_cheap(context.instance, report.home)
        if outcome.blocked:  # reached only when the check was left out of the run
            raise FinnoteError(f"blocked: {outcome.blocked}")
    shown = metadata.of_published(normalized_facts, report.published_facts)
    shown |= {
        "checked_share": round(outcome.checked / max(outcome.published, 1), 4),
        "quarantined": outcome.quarantined,
    }
    version = dg.DataVersion(report.keys["published_facts"])
    return Result(value=report.published_facts, metadata=shown, data_version=version)


def _publish_if_cheap(instance: dg.DagsterInstance, home: Home) -> None:
    with suppress(WarehouseBusyError):  # the publisher says so, and tries again
        if is_cheap_to_publish(home) and publish(home):
            record_warehouse(instance, home)


@dg.asset_check(asset="normalized_facts", blocking=True, partitions_def=partitions.reports)
def totals(context: dg.AssetCheckExecutionContext, reports: Reports) -> Any:
    """The expectation suites. Failed sums are a warning, and their members are quarantined; an unsound report stops."""
    if context.has_partition_key:
        yield _totals_of_one(context, reports)
    else:  # as from "Execute all". Dagster would look for the partition of a result, so this gives the result's parts.
        yield dg.Output(None)
        yield _totals_of_all(reports.home)


def _totals_of_one(context: dg.AssetCheckExecutionContext, reports: RunReports) -> dg.AssetCheckResult:
    with _report_of(context, reports) as report:
        verdict = report.verdict()
    shown = metadata.of_verdict(report.reviewed.extraction, verdict)
    shown["data_docs"] = dg.MetadataValue.path(str(report.store.data_docs(report.registration.partition)))
    if verdict.blocked:
        report.commit()  # withdraws whatever an earlier verdict let through
        _publish_if_cheap(context.instance, report.home)
        context.instance.add_run_tags(context.run.run_id, {REFUSAL_TAG: f"blocked: {verdict.blocked}"})
        return dg.AssetCheckResult(passed=False, description=f"Blocked: {verdict.blocked}", metadata=shown)
    return dg.AssetCheckResult(passed=not shown["failed_sums"], severity=dg.AssetCheckSeverity.WARN, metadata=shown)


def _totals_of_all(home: Home) -> dg.AssetCheckEvaluation:
    """The verdicts of the reports that are up to date. It reads no PDF."""
    records, waiting, judged = home.store.records(), all_reports(home), []
    count = len(waiting)
    while waiting:  # each report is let go once it is read
        if not (report := waiting.pop()).stale_stages(records):
            failed = metadata.of_verdict(report.reviewed.extraction, report.verdict())["failed_sums"]
            judged.append((report.registration.file_name, failed, report.verdict().blocked))
    faulty = sorted((row for row in judged if row[1] or row[2]), key=lambda row: (not row[2], -row[1]))
    shown = {"reports": len(judged), "stale_reports": count - len(judged), "failed_sums": sum(row[1] for row in judged)}
    which = metadata.preview(["report", "failed sums", "blocked"], faulty, _REPORTS_SHOWN)
    return dg.AssetCheckEvaluation(
        TOTALS.asset_key,
        TOTALS.name,
        passed=not faulty,
        severity=dg.AssetCheckSeverity.WARN,
        description=f"{len(faulty)} of {len(judged)} reports have failed sums or are blocked.",
        metadata=shown | {"which_reports": which},
    )


def report_assets(versions: dict[str, str]) -> list[dg.AssetsDefinition]:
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
            code_version=versions.get(step.__name__, "1"),
            partitions_def=partitions.reports,
            io_manager_key=IO_MANAGER,
            group_name="reports",
        )(step)
        for step in steps
    ]
