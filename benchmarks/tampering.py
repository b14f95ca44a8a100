"""How many `passed` amounts are quarantined when several of a report's are altered, and how many others are spared.

    python benchmarks/tampering.py HOME [--rounds N] [--seed N]

HOME is a home that reports were ingested into. Each round alters 12 amounts of each report in memory, either drawn
one by one or three to a table, and checks the report again without its tie-outs. An alteration that the rounding
rule allows is no error, and is drawn again.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path

from finnote_pipeline.checks import check_table
from finnote_pipeline.checks.repeats import repeat_checks
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.pipeline.finding import all_reports
from finnote_pipeline.storage.home import Home

ALTERED_PER_REPORT = 12
CLUSTER_SIZES = (1, 3)
MOST_DRAWS = 20  # ten times nil is nil, however often it is drawn
Alteration = Callable[[int, random.Random], int]  # of the printed digits, as a whole number


def one_digit(digits: int, rng: random.Random) -> int:
    text = str(abs(digits))
    at = rng.randrange(len(text))
    altered = int(text[:at] + rng.choice("0123456789".replace(text[at], "")) + text[at + 1 :])
    return -altered if digits < 0 else altered


ALTERATIONS: dict[str, Alteration] = {
    "one digit": one_digit,
    "another number": lambda digits, rng: rng.randrange(10 ** (len(str(abs(digits))) + 1)),
    "times ten": lambda digits, rng: digits * 10,
    "sign": lambda digits, rng: -digits,
}


class CheckedReport:
    """A report's tables with their sums, and its `passed` amounts."""

    def __init__(self, tables: list[list[Section]]) -> None:
        self.tables = {sections[0].table.table_id: sections for sections in tables if sections}
        self.sums = {table_id: check_table(sections) for table_id, sections in self.tables.items()}
        self.facts = [fact for sections in tables for section in sections for fact in section.facts.values()]
        checks = self.checks(())
        self.held_back = blamed(checks)
        loosest_first = sorted(checks, key=lambda check: -check.tolerance)
        self.tolerances = {fact_id: check.tolerance for check in loosest_first for fact_id in check.members}
        passed = self.tolerances.keys() - self.held_back.union(*(check.members for check in checks if not check.holds))
        self.passed = [fact for fact in self.facts if fact.fact_id in passed and fact.unit.is_money and not fact.doubt]
        self.passed_by_table = defaultdict(list)
        for fact in self.passed:
            self.passed_by_table[fact.table_id].append(fact)

    def checks(self, changed: Iterable[str]) -> list[Check]:
        by_table = self.sums | {table_id: check_table(self.tables[table_id]) for table_id in changed}
        sums = [check for checks in by_table.values() for check in checks]
        return sums + repeat_checks([section for sections in self.tables.values() for section in sections], sums)

    def tamper(self, alter: Alteration, cluster: int, rng: random.Random) -> tuple[list[Fact], Counter[str]]:
        """The altered amounts that are still published, and the counts."""
        altered: dict[str, tuple[Fact, Decimal | None]] = {}
        for first in rng.choices(self.passed, k=ALTERED_PER_REPORT // cluster):
            for fact in [first, *rng.choices(self.passed_by_table[first.table_id], k=cluster - 1)]:
                if fact.fact_id not in altered and (wrong := self._wrong_value(fact, alter, rng)) is not None:
                    altered[fact.fact_id], fact.value = (fact, fact.value), wrong
        held_back = blamed(self.checks({fact.table_id for fact, _ in altered.values()}))
        for fact, right in altered.values():
            fact.value = right
        missed = [fact for fact, _ in altered.values() if fact.fact_id not in held_back]
        others = len(self.facts) - len(self.held_back) - len(altered)
        lost = len(held_back - self.held_back - altered.keys())
        return missed, Counter(altered=len(altered), caught=len(altered) - len(missed), others=others, lost=lost)

    def _wrong_value(self, fact: Fact, alter: Alteration, rng: random.Random) -> Decimal | None:
        right = fact.value or Decimal(0)
        for _ in range(MOST_DRAWS):
            wrong = Decimal(alter(int(right.scaleb(fact.decimals)), rng)).scaleb(-fact.decimals)
            if abs(wrong - right) > 2 * self.tolerances[fact.fact_id]:  # the sum may be at the other end of its range
                return wrong
        return None


def blamed(checks: list[Check]) -> set[str]:
    return {fact_id for check in checks if not check.holds for fact_id in check.blames or check.members}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--rounds", type=int, default=1, help="for each kind of alteration")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for stored in all_reports(Home.open(arguments.home)):
        extraction = stored.extraction()
        reader = FactReader(extraction.profile, extraction.tables)
        report = CheckedReport([reader.read(table) for table in extraction.tables])
        for cluster in CLUSTER_SIZES * arguments.rounds if report.passed else ():
            for name, alter in ALTERATIONS.items():
                counts[cluster, name] += report.tamper(alter, cluster, rng)[1]
    if not counts:
        raise SystemExit("no amount has passed a sum; ingest some reports first")
    for (cluster, name), n in counts.items():
        quarantined, spared = n["caught"] / n["altered"], 1 - n["lost"] / n["others"]
        print(f"{cluster} at a time, {name:15} {quarantined:7.2%} of {n['altered']:,} quarantined, {spared:.2%} spared")


if __name__ == "__main__":
    main()
