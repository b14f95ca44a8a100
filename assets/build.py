"""All the definitions, for one home."""

import importlib.util
from pathlib import Path

import dagster as dg
from dagster_duckdb import DuckDBResource

from finnote_pipeline.assets.automation import catch_up_schedule, inbox, publisher
from finnote_pipeline.assets.jobs import ingest_report, publish_warehouse
from finnote_pipeline.assets.refusals import refused_files
from finnote_pipeline.assets.reports import report_assets, totals
from finnote_pipeline.assets.resources import report_resources
from finnote_pipeline.assets.warehouse import warehouse
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.versions import stage_versions
from finnote_pipeline.storage.home import Home


def build_definitions(home: Home) -> dg.Definitions:
    shipped = dg.Definitions(
        assets=[*report_assets(stage_versions(home.expectations)), warehouse, refused_files],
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
    return _with_own_assets(shipped, home.settings.assets) if home.settings.assets else shipped


def _with_own_assets(shipped: dg.Definitions, path: Path) -> dg.Definitions:
    spec = importlib.util.spec_from_file_location("own_assets", path)
    if not (spec and spec.loader and path.is_file()):
        raise FinnoteError(f"FINNOTE_ASSETS names {path}, which is not a Python file")
    automation = dg.AutomationConditionSensorDefinition(
        "own_assets", target=dg.AssetSelection.all(), default_status=dg.DefaultSensorStatus.RUNNING
    )
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        own = dg.Definitions(dg.load_assets_from_modules([module]), sensors=[automation])
        merged = dg.Definitions.merge(shipped, own)
        dg.Definitions.validate_loadable(merged)
    except Exception as error:  # the user's code may raise anything
        raise FinnoteError(f"{path}: {type(error).__name__}: {error}") from error
    return merged
