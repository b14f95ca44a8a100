"""Score `finnote ask` on labelled questions: those on the drawn reports, or a file of your own on your own warehouse.

Each line of a questions file is a JSON object with `question`, `kind` (look-up, aggregate or unanswerable), `answer`
(a decimal in base units, as a string; null if there is none) and, if you like, `part`.
"""

import argparse
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.questions.answers import Answer
from finnote_pipeline.questions.asking import Asker
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.reading import connect


class Question(msgspec.Struct):
    question: str
    kind: Literal["look-up", "aggregate", "unanswerable"]
    answer: Decimal | None
    part: str = "all"


def read_questions(path: Path) -> list[Question]:
    questions = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            questions += [msgspec.json.decode(line, type=Question)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise FinnoteError(f"{path}, line {number}: {error}") from error
    return questions


def outcome(question: Question, answer: Answer) -> str:
    """Reports print one cost both plain and in brackets, so the sign counts only in a change."""
    if answer.value is None:
        return "right" if question.answer is None else "unsure"
    if question.answer is None:
        return "wrong"
    same = answer.value == question.answer or (answer.operation != "change" and answer.value == -question.answer)
    return "right" if same else "wrong"


def score(home: Home, questions: list[Question], misses: bool = False) -> dict[tuple[str, str], Counter[str]]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with connect(home.warehouse) as connection:
        asker = Asker(connection)
        for question in questions:
            answer = asker.ask(question.question)
            counts[question.part, question.kind][result := outcome(question, answer)] += 1
            if misses and result != "right":
                print(f"{result}: {question.question} (expected {question.answer}) {answer.doubt}")
                for entry in answer.cited[:3]:
                    print(f"    {entry.fact.amount}  {entry.fact.path}, page {entry.fact.page}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_name("ask_questions.jsonl"))
    parser.add_argument("--home", type=Path, help="default: draw the made-up reports and ingest them")
    parser.add_argument("--part", help="only the questions of this part")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    questions = [
        question for question in read_questions(arguments.questions) if arguments.part in (None, question.part)
    ]
    with TemporaryDirectory() as folder:
        if arguments.home:
            home = Home.open(arguments.home)
        else:
            from drawn_reports import publish_drawn_reports

            home = publish_drawn_reports(Path(folder))
        counts = score(home, questions, arguments.misses)
    print("| part | kind | questions | right | unsure | wrong |\n|---|---|--:|--:|--:|--:|")
    for (part, kind), count in counts.items():
        shares = " | ".join(
            f"{count[name]} ({count[name] / count.total():.0%})" for name in ("right", "unsure", "wrong")
        )
        print(f"| {part} | {kind} | {count.total()} | {shares} |")


if __name__ == "__main__":
    try:
        main()
    except (FinnoteError, OSError) as error:
        sys.exit(str(error))
