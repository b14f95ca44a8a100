"""The two jobs. Steps run in the run's own process: a process for each would cost more than the work."""

from collections.abc import Iterable

import dagster as dg

ingest_report = dg.define_asset_job("ingest_report", dg.AssetSelection.groups("reports"))
publish_warehouse = dg.define_asset_job(
    "publish_warehouse",
    dg.AssetSelection.groups("warehouse"),
    tags={"dagster/priority": "10", "dagster-celery/queue": "publisher"},
)


def asset_selection(stale_stages: Iterable[str]) -> list[dg.AssetKey] | None:
    """The assets that run these stages; None for the whole job. The gate runs with normalized_facts."""
    names = dict.fromkeys("normalized_facts" if stage == "totals" else stage for stage in stale_stages)
    return None if "parsed_pages" in names else [dg.AssetKey(name) for name in names]
