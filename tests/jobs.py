"""Run Dagster's jobs, sensors and schedule in the test's own process."""

import dagster as dg

from finnote_pipeline.assets.partitions import add_partitions

LAST = [dg.AssetKey("published_facts")]


def run(defs, instance, report, assets=None, checks=None):
    add_partitions(instance, [report.registration])
    job = defs.resolve_job_def("ingest_report")
    if assets:
        job = job.get_subset(asset_selection=set(assets), asset_check_selection=set(checks or ()))
    return job.execute_in_process(None, instance, report.registration.partition, raise_on_error=False)


def scheduled(defs, instance):
    resources = {"home": defs.resources["home"]}
    context = dg.build_schedule_context(instance, repository_def=defs.get_repository_def(), resources=resources)
    return defs.resolve_schedule_def("catch_up").evaluate_tick(context).run_requests


def previewed(defs, instance, name, cursor=None):
    """What a sensor's tick asks for, without any of it being done."""
    context = dg.build_sensor_context(
        instance_ref=instance.get_ref(),
        cursor=cursor,
        definitions=defs,
        sensor_name=name,
        resources={"home": defs.resources["home"]},
    )
    return defs.resolve_sensor_def(name).evaluate_tick(context)


def sensed(defs, instance, name, cursor=None):
    """A tick whose events are recorded, as by the daemon."""
    tick = previewed(defs, instance, name, cursor)
    for event in tick.asset_events:
        instance.report_runless_asset_event(event)
    return tick


def shown_for(instance, asset):
    """The metadata of an asset's latest materialization."""
    latest = instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization
    return {name: entry.value for name, entry in latest.metadata.items()}


def last_check(instance, asset, name):
    record = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(dg.AssetKey(asset), name))
    return record.event.dagster_event.event_specific_data
