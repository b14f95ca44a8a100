"""The warehouse as an asset: the one publisher, which loads all waiting records in one swap."""

from collections.abc import Iterator

import dagster as dg
from dagster_duckdb import DuckDBResource

from finnote_pipeline.assets.events import WAREHOUSE, WHOLE_REPORTS, file_version, summarize_warehouse
from finnote_pipeline.assets.runs import claim_run
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish

# It takes whichever reports are ready. If it depended on all partitions, one refused file would fail it in a backfill.
_WAITS_FOR_NONE = dg.SpecificPartitionsPartitionMapping([])


@dg.asset(
    deps=[dg.AssetDep("published_facts", partition_mapping=_WAITS_FOR_NONE)],
    group_name="warehouse",
    kinds={"duckdb"},
    check_specs=[dg.AssetCheckSpec(WHOLE_REPORTS, asset=WAREHOUSE, description="No report is there in part.")],
)
def warehouse(
    context: dg.AssetExecutionContext, home: dg.ResourceParam[Home], duckdb: DuckDBResource
) -> Iterator[dg.MaterializeResult[None]]:
    """warehouse.duckdb, with every report's record."""
    claim_run(context.instance, context.run)
    shown = {"reports_loaded": publish(home), "file_version": file_version(home)}
    with duckdb.get_connection() as db:
        summary, is_whole = summarize_warehouse(db)
    whole = dg.AssetCheckResult(check_name=WHOLE_REPORTS, passed=is_whole)
    yield dg.MaterializeResult(metadata=summary | shown, check_results=[whole])
