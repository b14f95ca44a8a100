"""One partition for each report."""

from collections.abc import Iterable

import dagster as dg

from finnote_pipeline.storage.store import Registration

reports = dg.DynamicPartitionsDefinition(name="reports")


def add_partitions(instance: dg.DagsterInstance, registrations: Iterable[Registration]) -> None:
    instance.add_dynamic_partitions("reports", list(dict.fromkeys(r.partition for r in registrations)))


def drop_partitions(instance: dg.DagsterInstance, registrations: Iterable[Registration]) -> None:
    for registration in registrations:
        instance.delete_dynamic_partition("reports", registration.partition)
