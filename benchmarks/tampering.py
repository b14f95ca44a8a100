"""How many `passed` amounts are quarantined when they are altered, by the sums inside their table alone.

    python benchmarks/tampering.py HOME [--samples N] [--seed N]

HOME is a home that reports were ingested into. Each sample alters one amount in memory and checks
its table again. An alteration that the rounding rule allows is no error, and is drawn again.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from finnote_pipeline.checks import check_table
from finnote_pipeline.gate.verdict import members
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.fact import Check, Extraction, Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.pipeline.report import all_reports
from finnote_pipeline.storage.home import Home

Candidate = tuple[Fact, Decimal, list[Section]]  # with the tolerance of its tightest sum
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


def fails(check: Check) -> bool:
    return abs(check.printed - check.expected) > check.tolerance


def blamed(checks: list[Check]) -> set[str]:
    return {fact_id for check in checks if fails(check) for fact_id in check.blames or members(check)}


def passed_amounts(extraction: Extraction, seconds: list[float]) -> list[Candidate]:
    reader, found = FactReader(extraction.profile, extraction.tables), []
    for table in extraction.tables:
        sections = reader.read(table)
        start = time.process_time()
        checks = check_table(sections)
        seconds.append(time.process_time() - start)
        loosest_first = sorted(checks, key=lambda check: -check.tolerance)
        tolerances = {fact_id: check.tolerance for check in loosest_first for fact_id in members(check)}
        held_back = blamed(checks).union(*(members(check) for check in checks if fails(check)))
        found += [
            (fact, tolerances[fact.fact_id], sections)
            for section in sections
            for fact in section.facts.values()
            if fact.fact_id in tolerances and fact.fact_id not in held_back and fact.unit.is_money and not fact.doubt
        ]
    return found


def tamper(candidates: list[Candidate], alter: Alteration, samples: int, rng: random.Random) -> Counter[bool]:
    caught: Counter[bool] = Counter()
    while caught.total() < samples:
        fact, tolerance, sections = rng.choice(candidates)
        right = fact.value or Decimal(0)
        wrong = Decimal(alter(int(right.scaleb(fact.decimals)), rng)).scaleb(-fact.decimals)
        if abs(wrong - right) > 2 * tolerance:  # the sum may have been at the other end of its tolerance
            fact.value = wrong
            caught[fact.fact_id in blamed(check_table(sections))] += 1
            fact.value = right
    return caught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--samples", type=int, default=5000, help="for each kind of alteration")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    run([report.extraction() for report in all_reports(Home.open(arguments.home))], arguments.samples, arguments.seed)


def run(extractions: list[Extraction], samples: int, seed: int) -> None:
    seconds: list[float] = []
    candidates = [candidate for extraction in extractions for candidate in passed_amounts(extraction, seconds)]
    if not candidates:
        raise SystemExit("no amount has passed a sum; ingest some reports first")
    pages = sum(extraction.page_count for extraction in extractions)
    print(f"{len(candidates):,} passed amounts on {pages:,} pages; {1000 * sum(seconds) / pages:.2f} CPU ms a page")
    for name, alter in ALTERATIONS.items():
        caught = tamper(candidates, alter, samples, random.Random(seed))
        print(f"{name:15} {caught[True] / samples:8.2%} quarantined ({caught[False]} of {samples:,} missed)")


if __name__ == "__main__":
    main()
