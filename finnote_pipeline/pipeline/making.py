"""How each stage is called for a stored report. A function is named after its stage, and is part of its version."""

from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table
from finnote_pipeline.pipeline.supplied import trying_overrides
from finnote_pipeline.pipeline.versions import suite_files
from finnote_pipeline.pipeline.watchdog import deadline, memory_allowance

if TYPE_CHECKING:
    from finnote_pipeline.pipeline.report import StoredReport


def parsed_pages(report: "StoredReport", path: Path) -> ParsedReport:
    engine, settings = _engine(), report.home.settings
    with deadline(settings.max_page_seconds) as renew, memory_allowance(settings.max_parser_memory):

        def page_read(done: int, total: int) -> None:
            if renew():
                report.progress("parsed_pages", done, total)

        return cast(ParsedReport, engine.parse(path, report.home.ocr_cache, page_read))


def table_regions(report: "StoredReport", parsed: ParsedReport) -> Any:
    return _engine().find_regions(report.report_id, parsed)


def structured_tables(report: "StoredReport", document: Document) -> Any:
    return _engine().structure_tables(document)


def report_profile(report: "StoredReport", document: Document, tables: list[Table]) -> Any:
    with trying_overrides(report.home, report.registration, report.decisions_file) as supplied:
        return _engine().profile_with_cover(document, tables, report.pdf(), *supplied)


def hidden_tables(report: "StoredReport", document: Document, tables: list[Table], profile: Profile) -> Any:
    return _engine().find_hidden_tables(document, tables, profile)


def normalized_facts(
    report: "StoredReport", document: Document, profile: Profile, tables: list[Table], hidden: list[Table]
) -> Any:
    return _engine().normalize(document, profile, tables + hidden, report.pdf(), report.home.ocr_cache)


def totals(report: "StoredReport", extraction: Extraction) -> Verdict:
    from finnote_pipeline.gate.data_docs import render_pages
    from finnote_pipeline.gate.judge import judge
    from finnote_pipeline.gate.suites import Suites

    suites = Suites(suite_files(report.home.expectations))
    verdict = judge(report.reviewed, suites)
    folder = report.registration.partition
    report.store.drop_data_docs(report.report_id, keep=folder)
    for name, page in render_pages(suites.results, report.registration.file_name).items():
        report.store.write(report.store.data_docs(folder) / name, page.encode(), durable=False)
    return verdict


def _engine() -> ModuleType:
    from finnote_pipeline.pipeline import stages

    return stages
