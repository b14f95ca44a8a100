"""Runs, commands and reviewers all change the warehouse. Each change is an event of its asset."""

from typing import Any

import dagster as dg
import duckdb

import finnote_pipeline.sql as sql
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.reading import connect

WAREHOUSE = dg.AssetKey("warehouse")
WHOLE_REPORTS = "whole_reports"
Event = dg.AssetMaterialization | dg.AssetCheckEvaluation


def file_version(home: Home) -> str:
    status = home.warehouse.stat()
    return f"{status.st_mtime_ns}-{status.st_size}"


def summarize_warehouse(db: duckdb.DuckDBPyConnection) -> tuple[dict[str, Any], bool]:
    """Its totals, and whether it holds whole reports only."""
    cursor = db.execute(sql.read("publish/summary.sql"))
    summary = {column[0]: value for column, value in zip(cursor.description, cursor.fetchall()[0], strict=True)}
    return summary, not summary.pop("torn_reports")


def last_shown(instance: dg.DagsterInstance, asset: dg.AssetKey, name: str) -> object:
    """One entry of the metadata of an asset's latest materialization."""
    records = instance.fetch_materializations(asset, limit=1).records
    shown = records[0].asset_materialization.metadata if records and records[0].asset_materialization else {}
    return shown[name].value if name in shown else None


def warehouse_events(instance: dg.DagsterInstance, home: Home) -> list[Event]:
    """None if Dagster already shows the warehouse as it is."""
    if not home.warehouse.exists() or last_shown(instance, WAREHOUSE, "file_version") == (
        version := file_version(home)
    ):
        return []
    with connect(home.warehouse) as db:
        summary, is_whole = summarize_warehouse(db)
    return [
        dg.AssetMaterialization(WAREHOUSE, metadata=summary | {"file_version": version}),
        dg.AssetCheckEvaluation(WAREHOUSE, WHOLE_REPORTS, passed=is_whole),
    ]


def record_warehouse(instance: dg.DagsterInstance, home: Home) -> None:
    for event in warehouse_events(instance, home):
        instance.report_runless_asset_event(event)
