"""The totals that a sentence gives with a list of their parts."""

from collections.abc import Iterator
from dataclasses import replace

from finnote_pipeline.checks.lines import SumAxis
from finnote_pipeline.checks.readings import Claim, Strength, SumReading
from finnote_pipeline.checks.trials import Trial, try_reading
from finnote_pipeline.model.section import Section

FEWEST_PARTS_FOR_TENFOLD = 3  # two round amounts may be a tenth of a third by chance


def listed_totals(section: Section, down: SumAxis) -> Iterator[Claim]:
    """A list is whole if its wording says so, or if it reaches its total in every column, or would but for a slip."""
    for total in down.lines:
        parts = [line for line in down.lines if line.place.parent == total.position]
        if len(parts) < 2:
            continue
        signs = SumReading(0, tuple(part.label.sign or 1 for part in parts))
        claim = Claim("parts", Strength.STATED, total, parts, [(0, len(parts))], [signs])
        tried = try_reading(claim, claim.default, list(total.printed))
        trials = {lane: trial for lane, trial in tried.items() if len(trial.addends) > 1}
        if total.position in section.table.rows_under_rule or all(t.holds or t.slip for t in trials.values()):
            lanes = set(trials)
        else:
            lanes = {lane for lane, trial in trials.items() if _is_tenfold(total.printed[lane].value, trial)}
        if lanes:
            yield replace(claim, skipped=frozenset(total.printed.keys() - lanes))


def _is_tenfold(total: int, trial: Trial) -> bool:
    """Several parts do not come to exactly a tenth of their total, or to ten times it, by chance."""
    parts = sum(amount.value for amount, _ in trial.addends)
    return (
        len(trial.addends) >= FEWEST_PARTS_FOR_TENFOLD and total != 0 and (parts * 10 == total or parts == total * 10)
    )
