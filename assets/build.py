"""All the definitions, for one home."""

import dagster as dg
from dagster_duckdb import DuckDBResource

from finnote_pipeline.assets.automation import catch_up_schedule, inbox, publisher
from finnote_pipeline.assets.jobs import ingest_report, publish_warehouse
from finnote_pipeline.assets.reports import report_assets, totals
from finnote_pipeline.assets.resources import report_resources
from finnote_pipeline.assets.warehouse import warehouse
from finnote_pipeline.pipeline.versions import stage_versions
from finnote_pipeline.storage.home import Home


def build_definitions(home: Home) -> dg.Definitions:
    return dg.Definitions(
        assets=[*report_assets(stage_versions(home.expectations)), warehouse],
        asset_checks=[totals],
        jobs=[ingest_report, publish_warehouse],
        sensors=[inbox, publisher],
        schedules=[catch_up_schedule(home.settings.schedule)],
        resources={
            **report_resources(home),
            "duckdb": DuckDBResource(database=str(home.warehouse), connection_config={"access_mode": "READ_ONLY"}),
        },
        executor=dg.in_process_executor,
    )
