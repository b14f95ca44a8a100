"""One partition for each report."""

from collections.abc import Iterable

import dagster as dg

from finnote_pipeline.storage.store import Registration, report_id_of

reports = dg.DynamicPartitionsDefinition(name="reports")


def add_partitions(instance: dg.DagsterInstance, registrations: Iterable[Registration]) -> None:
    instance.add_dynamic_partitions("reports", list(dict.fromkeys(r.partition for r in registrations)))


def drop_partitions(instance: dg.DagsterInstance, registrations: Iterable[Registration]) -> None:
    report_ids = {registration.report_id for registration in registrations}
    for partition in instance.get_dynamic_partitions("reports"):
        if report_id_of(partition) in report_ids:
            instance.delete_dynamic_partition("reports", partition)
