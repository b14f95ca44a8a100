"""What runs unattended: the inbox sensor, the schedule that catches up, and the publisher."""

import time

import dagster as dg

from finnote_pipeline.assets import partitions
from finnote_pipeline.assets.events import warehouse_events
from finnote_pipeline.assets.jobs import TOTALS, ingest_report, publish_warehouse, stale_assets
from finnote_pipeline.assets.refusals import refusal_events
from finnote_pipeline.assets.runs import PARTITION_TAG, abandoned_partitions, close_abandoned_runs, unfinished_runs
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline import versions
from finnote_pipeline.pipeline.finding import all_reports
from finnote_pipeline.pipeline.inbox import look_at_inbox
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration, report_id_of
from finnote_pipeline.storage.warehouse.publish import pause_after, waiting_records
from finnote_pipeline.storage.warehouse.reading import WarehouseBusyError

_SENSOR_SECONDS = 10
_MOST_RUNS = 1000  # in one tick; the next takes the rest


def _as_it_is_now(home: Home) -> Home:
    """The code server outlives edits to the vocabulary, the templates and the suites. Each run starts afresh."""
    versions.forget()
    return Home.open(home.root)


def _run_requests(instance: dg.DagsterInstance, home: Home, reports: list[StoredReport]) -> list[dg.RunRequest]:
    """A run for each of the reports that has stale stages, is not being run already, and has not failed for good."""
    under_way = {run.tags.get(PARTITION_TAG) for run in unfinished_runs(instance)}
    records = home.store.records()
    stale = {
        report.registration.partition: stages
        for report in reports
        if report.registration.partition not in under_way
        and (stages := report.stale_stages(records))
        and not report.is_given_up()
    }
    requests = []
    for partition, stages in list(stale.items())[:_MOST_RUNS]:
        assets = stale_assets(stages)
        checks = [TOTALS] if assets else None
        key = f"{partition} {time.time()}"  # Dagster skips a key that it has seen, and a report can go stale again
        requests.append(dg.RunRequest(key, partition_key=partition, asset_selection=assets, asset_check_keys=checks))
    return requests


@dg.sensor(job=ingest_report, minimum_interval_seconds=_SENSOR_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.SensorResult:
    """Runs each new file in the home's inbox once it is fully copied, and each report whose run has died."""
    instance, store = context.instance, home.store
    close_abandoned_runs(instance)
    cursor = context.cursor or ""
    look = look_at_inbox(home, time.time(), int(cursor) if cursor.isdecimal() else 0)
    for refusal in look.refused:
        context.log.error(refusal)
    resumed = (
        store.load(store.registration(report_id_of(key)), Registration) for key in abandoned_partitions(instance)
    )
    requests = []
    if wanted := [*look.registered, *filter(None, resumed)]:
        home = _as_it_is_now(home)
        current = versions.stage_versions(home.expectations)
        requests = _run_requests(instance, home, [StoredReport(home, registration, current) for registration in wanted])
    added = [request.partition_key for request in requests if request.partition_key]
    quiet = "; ".join(look.refused) or f"Nothing new; {look.waiting} files are still being copied."
    return dg.SensorResult(
        requests,
        skip_reason=None if requests else quiet,
        cursor=str(look.last),
        dynamic_partitions_requests=[partitions.reports.build_add_request(added)] if added else None,
        asset_events=[*refusal_events(instance, home)],
    )


def catch_up_schedule(cron: str) -> dg.ScheduleDefinition:
    def catch_up(
        context: dg.ScheduleEvaluationContext, home: dg.ResourceParam[Home]
    ) -> list[dg.RunRequest] | dg.SkipReason:
        """Runs the stages that are missing or stale, and no others."""
        home = _as_it_is_now(home)
        close_abandoned_runs(context.instance)
        requests = _run_requests(context.instance, home, all_reports(home))
        context.instance.add_dynamic_partitions("reports", [str(request.partition_key) for request in requests])
        return requests or dg.SkipReason("Nothing is stale.")

    try:
        return dg.schedule(cron, job=ingest_report, default_status=dg.DefaultScheduleStatus.RUNNING)(catch_up)
    except dg.DagsterInvalidDefinitionError as error:
        raise FinnoteError(f"FINNOTE_SCHEDULE: '{cron}' is not a cron schedule, such as '*/15 * * * *'") from error


@dg.sensor(
    job=publish_warehouse, minimum_interval_seconds=_SENSOR_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING
)
def publisher(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.SensorResult:
    """Publishes the records that wait in the store, several at a time, and notes changes that no event has told of."""
    instance = context.instance
    close_abandoned_runs(instance)
    for last in instance.get_run_records(dg.RunsFilter(job_name=publish_warehouse.name), limit=1):
        if not last.dagster_run.is_finished:
            return dg.SensorResult(skip_reason="A publication is under way.")
        spent = last.end_time - last.start_time if last.end_time and last.start_time else 0
        may_pause = last.dagster_run.is_failure or unfinished_runs(instance, limit=1)
        if may_pause and time.time() < (last.end_time or 0) + pause_after(spent):
            return dg.SensorResult(skip_reason="Letting more reports gather.")
    try:
        if waiting_records(home):
            return dg.SensorResult([dg.RunRequest()])
        return dg.SensorResult(skip_reason="Nothing waits.", asset_events=[*warehouse_events(instance, home)])
    except WarehouseBusyError as error:
        return dg.SensorResult(skip_reason=str(error))
