"""The warehouse as an asset: the one publisher, which loads all waiting records in one swap."""

from collections.abc import Iterator

import dagster as dg
from dagster_duckdb import DuckDBResource

import finnote_pipeline.sql as sql
from finnote_pipeline.assets.runs import claim_run
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish


@dg.asset(
    deps=["published_facts"],
    group_name="warehouse",
    kinds={"duckdb"},
    check_specs=[dg.AssetCheckSpec("whole_reports", asset="warehouse", description="No report is there in part.")],
)
def warehouse(
    context: dg.AssetExecutionContext, home: dg.ResourceParam[Home], duckdb: DuckDBResource
) -> Iterator[dg.MaterializeResult[None]]:
    """warehouse.duckdb, with every report's record."""
    claim_run(context.instance, context.run)
    loaded = publish(home)
    with duckdb.get_connection() as db:
        cursor = db.execute(sql.read("publish/summary.sql"))
        summary = {column[0]: value for column, value in zip(cursor.description, cursor.fetchone(), strict=True)}
    whole = dg.AssetCheckResult(check_name="whole_reports", passed=not summary.pop("torn_reports"))
    yield dg.MaterializeResult(metadata=summary | {"reports_loaded": loaded}, check_results=[whole])
