"""Refused files as an asset, whose check fails while there are any."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from finnote_pipeline.assets import metadata
from finnote_pipeline.assets.events import Event, last_shown
from finnote_pipeline.pipeline.inventory import refused_files as list_refused
from finnote_pipeline.pipeline.versions import digest
from finnote_pipeline.storage.home import Home

_KEY = dg.AssetKey("refused_files")
_CHECK = "none_refused"
_FILES_SHOWN, _FILES_NAMED = 200, 5


def _describe(home: Home) -> tuple[dict[str, Any], dict[str, Any]]:
    """The asset's metadata, and its check's result."""
    refused = list_refused(home)
    files = metadata.preview(["file", "cause"], refused, _FILES_SHOWN)
    named = "; ".join(metadata.as_text(f"{name}: {cause}") for name, cause in refused[:_FILES_NAMED])
    result = {"passed": not refused, "severity": dg.AssetCheckSeverity.WARN, "description": named or None}
    shown = {"dagster/row_count": len(refused), "files": files, "digest": digest(refused)}
    return shown, result | {"metadata": {"files": files}}


@dg.asset(
    group_name="inbox",
    check_specs=[dg.AssetCheckSpec(_CHECK, asset=_KEY, description="Fails while any file is refused.")],
)
def refused_files(home: dg.ResourceParam[Home]) -> Iterator[dg.MaterializeResult[None]]:
    """Each file that cannot be read as a report, and why. The inbox sensor keeps this up to date."""
    shown, result = _describe(home)
    del shown[
        "digest"
    ]  # so the sensor says it again: the UI takes its check for newer than one of a run that was queued
    yield dg.MaterializeResult(metadata=shown, check_results=[dg.AssetCheckResult(check_name=_CHECK, **result)])


def refusal_events(instance: dg.DagsterInstance, home: Home) -> list[Event]:
    shown, result = _describe(home)
    if last_shown(instance, _KEY, "digest") == shown["digest"]:
        return []
    return [dg.AssetMaterialization(_KEY, metadata=shown), dg.AssetCheckEvaluation(_KEY, _CHECK, **result)]
