"""Which standard figure the item of a question names, in any language of the vocabulary."""

import re
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import CJK, entry, fold, named_words, words
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.topics.labels import OTHER, bare

WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
FEWEST_CHARACTERS = 4
_TRIMMED = " ,.:;?!。、\"'()-"


def find_standard_names(company: CompanyFacts, item: str, known: set[str]) -> list[str]:
    """The item must be the name and nothing more: "revenue in Asia" is not revenue. Several names are rivals."""
    spellings = sorted(set(_trimmings(item)), key=lambda spelling: (-len(spelling), spelling))
    for spelling in spellings:
        names = _spelled("ask.mainland_names", spelling) if company.market == "cn" else []
        if names := names or _spelled("ask.names", spelling):
            return names
        if names := _as_printed(company, spelling) or _by_vocabulary(spelling, known):
            return [] if _has_several_lines(company, spelling, names) else names
    return _shortened(company, spellings[-1]) if spellings else []


def _trimmings(item: str) -> Iterator[str]:
    """The item, with more and more of the words around it taken off."""
    text = " ".join(item.split())
    around = [word.span() for word in words("ask.around_a_name").finditer(text)]
    starts, stops = [0], [len(text)]
    for start, stop in around:
        if text[starts[-1] : start].strip(_TRIMMED):
            break
        starts.append(stop)
    for start, stop in reversed(around):
        if text[stop : stops[-1]].strip(_TRIMMED):
            break
        stops.append(start)
    return filter(None, (fold(text[start:stop]).strip(_TRIMMED) for start in starts for stop in stops))


def _spelled(table: str, text: str) -> list[str]:
    return [name for name, pattern in named_words(table).items() if spells(pattern, text)]


def spells(pattern: re.Pattern[str], text: str) -> bool:
    """Patterns for printed labels have wildcards, which would swallow the "segment" of "segment profit before tax"."""
    if not pattern.fullmatch(text):
        return False
    for word in WORD.finditer(text):
        nonsense = "龘" if CJK.match(word[0]) else "q" * len(word[0])
        if pattern.fullmatch(text[: word.start()] + nonsense + text[word.end() :]):
            return False
    return True


def _as_printed(company: CompanyFacts, text: str) -> list[str]:
    lines = company.statement_lines
    return sorted({concept for _, concept, label in lines if concept != OTHER and bare(label or "") == text})


def _shortened(company: CompanyFacts, text: str) -> list[str]:
    """Chinese drops characters from the long labels of cash flows: 支付的税费, 销售收现. Only one line may fit."""
    if len(text) < FEWEST_CHARACTERS or not all(map(CJK.match, text)):
        return []
    pattern = re.compile(text[:2] + "".join(f"(.*?){character}" for character in text[2:]) + "(.*)")
    fitting = {
        concept: "".join(found.groups())
        for statement, concept, label in company.statement_lines
        if statement == "cash_flow" and (found := pattern.fullmatch(bare(label or "")))
    }
    names = [name for name, dropped in fitting.items() if not words("ask.never_dropped").search(dropped)]
    return names if len(names) == 1 and names != [OTHER] else []


def _by_vocabulary(text: str, known: set[str]) -> list[str]:
    if text.replace(" ", "_") in known:
        return [text.replace(" ", "_")]
    if ratios := _spelled("topics.names.bank_ratios", text):
        return ratios
    if words("ask.ratio").search(text):  # "gross margin" is the label of an amount in some reports only
        return []
    tables = (f"topics.concepts.{statement}" for statement in entry("topics.concepts"))
    return [name for table in tables for name in _spelled(table, text) if name in known]


def _has_several_lines(company: CompanyFacts, text: str, names: list[str]) -> bool:
    """A balance sheet may print "Provisions" as current and as non-current, and the concept is only one of them."""
    patterns = [pattern for name, pattern in named_words("topics.concepts.balance_sheet").items() if name in names]
    lines = [
        (concept, bare(label or ""))
        for statement, concept, label in company.statement_lines
        if statement == "balance_sheet"
    ]
    own = {
        label
        for concept, label in lines
        if concept in names and (label == text or any(p.fullmatch(label) for p in patterns))
    }
    return any(label in own and concept not in names for concept, label in lines)
