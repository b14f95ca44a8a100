"""What decisions change in a report, worked out before or after they are stored."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from msgspec.structs import fields

from finnote_pipeline.gate.decisions import Decision, append_decisions, meaning_of
from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.profile import ProfileCorrection
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.versions import suite_files
from finnote_pipeline.topics.figures import settle_topics


class TrialReport(StoredReport):
    """A report as it would be with more decisions. Nothing of it is stored."""

    def __init__(self, report: StoredReport, decisions: list[Decision]) -> None:
        super().__init__(report.home, report.registration, report._versions)
        self.decisions_file = append_decisions(report.decisions_file, decisions)
        self._outputs = {
            stage: kept for stage, kept in report._outputs.items() if self.keys[stage] == report.keys[stage]
        }

    def keep(self, stage: str, output: Any) -> None:
        self._outputs[stage] = output

    @contextmanager
    def _attempt(self, stage: str) -> Iterator[None]:
        yield

    def make(self, stage: str, *inputs: Any) -> Any:
        if stage != "totals":
            return super().make(stage, *inputs)
        from finnote_pipeline.gate.judge import judge
        from finnote_pipeline.gate.suites import Suites

        return judge(self.reviewed, Suites(suite_files(self.home.expectations)))


@dataclass(frozen=True)
class Effect:
    released: int
    held_back: int
    sums_mended: int
    sums_broken: int
    figures: dict[str, int]  # for each topic, how many more or fewer figures its view has
    renamed: list[tuple[str, str]]  # the label and new standard name of lines that stay in a view
    changed: list[tuple[Fact, Fact]]  # each number whose meaning or labels change, before and after
    profile: dict[str, tuple[object, object]]
    was_blocked: bool
    blocked: str | None

    def sentences(self) -> list[str]:
        lines = [
            f"{name.replace('_', ' ').capitalize()}: {old} becomes {new}." for name, (old, new) in self.profile.items()
        ]
        counts = {
            "Numbers released": self.released,
            "Numbers newly quarantined": self.held_back,
            "Numbers read differently": len(self.changed),
            "Sums that no longer fail": self.sums_mended,
            "Sums that newly fail": self.sums_broken,
        }
        lines += [f"{name}: {count:,}." for name, count in counts.items() if count]
        for topic, count in self.figures.items():
            lines.append(f"{topic} {'gains' if count > 0 else 'loses'} {abs(count)} figure{'s' * (abs(count) > 1)}.")
        lines += [f"{label} becomes {name} in the views." for label, name in self.renamed]
        if self.blocked:
            lines.append(f"The report is blocked: {self.blocked}")
        elif self.was_blocked:
            lines.append("The report is no longer blocked.")
        elif self.released and not self.figures:
            lines.append("No standard view gains a figure.")
        return lines or ["No published number changes."]


def effect_of(before: StoredReport, after: StoredReport) -> Effect:
    old, new = before.reviewed.extraction, after.reviewed.extraction
    earlier, later = before.verdict(), after.verdict()
    facts = {fact.fact_id: fact for fact in old.facts}
    pairs = [(facts[fact.fact_id], fact) for fact in new.facts if fact.fact_id in facts]
    had, has = _figures(old, earlier), _figures(new, later)
    figures = Counter(item.topic for item in has)
    figures.subtract(item.topic for item in had)
    failed, failing = _failed_sums(old, earlier), _failed_sums(new, later)
    profile = {
        each.name: (getattr(old.profile, each.name), getattr(new.profile, each.name))
        for each in fields(ProfileCorrection)
    }
    return Effect(
        len(earlier.quarantined.keys() - later.quarantined.keys()),
        len(later.quarantined.keys() - earlier.quarantined.keys()),
        len(failed - failing),
        len(failing - failed),
        {topic: count for topic, count in figures.items() if count},
        _renamed(had, has),
        [(was, now) for was, now in pairs if _reading(was) != _reading(now)],
        {name: values for name, values in profile.items() if values[0] != values[1]},
        bool(earlier.blocked),
        later.blocked,
    )


def _renamed(had: list[Item], has: list[Item]) -> list[tuple[str, str]]:
    """One number may have several names, as net profit is also the parent's where there are no minorities."""
    names, shown = {(item.fact_id, item.name) for item in had}, {item.fact_id for item in had} - {None}
    new = (item for item in has if item.fact_id in shown and (item.fact_id, item.name) not in names)
    return list(dict.fromkeys((item.label, item.name) for item in new))


def _reading(fact: Fact) -> tuple[object, ...]:
    return meaning_of(fact), fact.row_path, fact.column_path


def _failed_sums(extraction: Extraction, verdict: Verdict) -> set[tuple[object, ...]]:
    """Not by check_id, which counts a table's sums and so moves when a label changes them."""
    failed = (check for check in extraction.checks if check.check_id in verdict.failed_checks)
    return {(check.kind, check.total or check.addends) for check in failed}


def _figures(extraction: Extraction, verdict: Verdict) -> list[Item]:
    _, figures = settle_topics(extraction, verdict.quarantined, verdict.failed_checks)
    return [figure.item for figure in figures if figure.value is not None and not verdict.blocked]
