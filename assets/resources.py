"""What the assets work with."""

import gc

import dagster as dg

from finnote_pipeline.assets.runs import claim_run
from finnote_pipeline.pipeline.report import Progress, StoredReport, find_report
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import report_id_of

_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000  # the stages make many objects and few cycles


def report_resource(home: Home, progress: Progress | None = None) -> dg.ResourceDefinition:
    @dg.resource(description="The run's report. It hands each stage's output to the next, through the store.")
    def report(context: dg.InitResourceContext) -> StoredReport:
        assert context.run and context.instance
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        claim_run(context.instance, context.run)
        partition = context.run.tags["dagster/partition"]
        return find_report(home, report_id_of(partition), progress)

    return report
