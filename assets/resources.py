"""What the assets work with: the run's reports, and the IO manager over the store."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import dagster as dg

from finnote_pipeline.assets.runs import PARTITION_TAG, claim_run
from finnote_pipeline.model.page import Page
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.graph import OUTPUT_TYPES
from finnote_pipeline.pipeline.report import Progress, StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import report_id_of

IO_MANAGER = "store"
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000  # the stages make many objects and few cycles


@dataclass
class RunReports:
    """The report of each partition. The run's own keeps its outputs in memory, so that none is decoded twice."""

    home: Home
    own: StoredReport | None

    def __getitem__(self, partition: str) -> StoredReport:
        report_id = report_id_of(partition)
        return self.own if self.own and self.own.report_id == report_id else find_report(self.home, report_id)


class StoreIOManager(dg.IOManager):
    """An asset over all partitions is handed a dict of them, as by Dagster's own IO managers."""

    def __init__(self, reports: RunReports) -> None:
        self._reports = reports
        self._pages: list[Page] = []

    def handle_output(self, context: dg.OutputContext, obj: Any) -> None:
        if (stage := context.asset_key.path[-1]) in OUTPUT_TYPES:  # the file and the record are in the store already
            self._reports[context.asset_partition_key].keep(stage, obj)
        if stage == "parsed_pages":
            self._pages = obj.pages
        elif stage == "table_regions":
            self._pages.clear()  # Dagster holds each output until the run ends; a later reader gets the stored one

    def load_input(self, context: dg.InputContext) -> Any:
        loaded = {key: self._load(key, context.asset_key.path[-1]) for key in context.asset_partition_keys}
        is_one = context.has_partition_key and list(loaded) == [context.partition_key]
        return loaded[context.partition_key] if is_one else loaded

    def _load(self, partition: str, asset: str) -> Any:
        report = self._reports[partition]
        if asset in OUTPUT_TYPES:
            return report.output(asset)
        return report.pdf() if asset == "report_pdf" else report.published_facts


def report_resources(home: Home, progress: Progress | None = None) -> dict[str, Any]:
    @dg.resource(description="The reports in the home's store.")
    def reports(context: dg.InitResourceContext) -> Iterator[RunReports]:
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        own = None
        with ExitStack() as held:
            if context.run and context.instance:
                claim_run(context.instance, context.run)
                if partition := context.run.tags.get(PARTITION_TAG):
                    own = find_report(home, report_id_of(partition), progress)
                    held.enter_context(own.lock)
            yield RunReports(home, own)

    @dg.io_manager(required_resource_keys={"reports"}, description="Reads and writes the stages' outputs in the store.")
    def store(context: dg.InitResourceContext) -> StoreIOManager:
        return StoreIOManager(context.resources.reports)

    return {
        "home": dg.ResourceDefinition.hardcoded_resource(home, "The folder that holds the warehouse."),
        "reports": reports,
        IO_MANAGER: store,
    }
