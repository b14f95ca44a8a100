"""The two jobs. Steps run in the run's own process: a process for each would cost more than the work."""

from collections.abc import Iterable

import dagster as dg

# The UI has each run's whole log.
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

ingest_report = dg.define_asset_job("ingest_report", dg.AssetSelection.groups("reports"), config=QUIET)
publish_warehouse = dg.define_asset_job(
    "publish_warehouse",
    dg.AssetSelection.groups("warehouse"),
    config=QUIET,
    tags={"dagster/priority": "10", "dagster-celery/queue": "publisher"},
)
TOTALS = dg.AssetCheckKey(dg.AssetKey("normalized_facts"), "totals")


def stale_assets(stale_stages: Iterable[str]) -> list[dg.AssetKey] | None:
    """The assets that run these stages, or None for the whole job. The TOTALS check goes with any of them."""
    names = [stage for stage in stale_stages if stage != TOTALS.name]
    return None if "parsed_pages" in names else [dg.AssetKey(name) for name in names]
