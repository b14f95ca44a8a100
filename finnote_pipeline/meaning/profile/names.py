"""The company's name, short names and tickers."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from finnote_pipeline.language.vocabulary import CJK, each_word, fold, fold_in_place, words
from finnote_pipeline.meaning.profile.ballot import Ballot
from finnote_pipeline.meaning.profile.places import PageText, Places
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.lines import unwrap

FIELD = "company_name"
MAX_NAME_LENGTH = 70
MAX_LINE_LENGTH = 120
USES_IN_FULL = 20  # mentions in the sampled text that count as one witness
OTHER_SCRIPT = 0.4  # of a witness's weight, for the Chinese name of an English report and the reverse


def name_key(name: str) -> str:
    """What all spellings of a name share."""
    return re.sub(r"[\W_]", "", words("identity.legal_form").sub("", fold(name)))


def company_name(places: Places, ballot: Ballot) -> str | None:
    found = [each for each in _witnesses(places) if len(name_key(each[0])) > 1]
    found = [each for each in found if not _is_a_sponsor(each[0], each[1], places)]
    addressed = [name for name, place, *_ in found if place == "auditor"]
    # Small capitals may turn a name's first word into lower case, which then is lost.
    found = [
        each
        for each in found
        if not any(fold(name).endswith(f" {fold(each[0])}") and not fold(name).startswith("the ") for name in addressed)
    ]
    spellings: dict[str, str] = {}
    for name, *_ in sorted(found, key=lambda each: (_is_oddly_cased(each[0]), -each[3], -len(each[0]))):
        spellings.setdefault(name_key(name), name)
    is_chinese = places.language.startswith("zh")
    for name, place, text, weight in found:
        weight *= 1 if bool(CJK.search(name)) == is_chinese else OTHER_SCRIPT
        ballot.add(FIELD, spellings[name_key(name)], place, text.page, text.printed, weight)
    for name, _ in ballot.ranking(FIELD)[:5]:
        if uses := places.sample.count(fold(name)):
            ballot.add(FIELD, name, "text", None, f"named {uses} times in a sample", min(uses / USES_IN_FULL, 1))
    return ballot.winner(FIELD)


def _is_a_sponsor(name: str, place: str, places: Places) -> bool:
    """A broker on a cover has sponsored the issue, unless the shares are its own."""
    is_broker = place in ("cover", "text") and words("identity.broker").search(fold(name))
    return bool(is_broker) and not name.startswith(tuple(short_names(places)))


def _is_oddly_cased(name: str) -> bool:
    """Small capitals come out as "eRnest BoReL"."""
    return len(re.findall(r"[a-z][A-Z]", name)) > 1 or name[0].islower()


def _witnesses(places: Places) -> Iterator[tuple[str, str, PageText, float]]:
    for text in places.cover + places.back_cover:
        weight = 3 if text.page == 1 else 1.5
        yield from ((name, "cover", text, weight) for name in names_in(text.printed))
    for text in places.front:
        yield from ((name, "text", text, 0.3) for name in names_in(text.printed))
    for printed, pages in places.running.items():
        weight = 2 + min(len(pages) / 10, 2)
        yield from ((name, "running_head", PageText(pages[0], printed), weight) for name in names_in(printed))
    for statement in places.statements:
        for printed in statement.caption:
            yield from ((name, "statement", PageText(statement.page, printed), 3) for name in names_in(printed))
    yield from ((text.printed, "cover", text, 8) for text in registrants(places.cover))
    for text, name in _form_entries(places, "identity.name_label"):
        yield from ((own, "form", text, 5) for own in names_in(name))
    for place, path, texts in (
        ("auditor", "identity.addressee", places.auditor),
        ("policy", "identity.defined_as_company", places.first_notes),
        ("cover", "identity.announced_by", places.cover),
        ("policy", "identity.accounts_of", places.policies[:3]),
    ):
        yield from ((name, place, PageText(page, name), 4) for page, name in _named_by(path, texts))
    for page, name in islice(_named_by("identity.introduced", places.policies), 1):  # the cover may show only a brand
        yield name, "policy", PageText(page, name), 1


def names_in(printed: str) -> list[str]:
    """The company names that open a line, or follow a label or a title in it."""
    has_ending = any(words(f"identity.{key}").search(fold(printed)) for key in ("legal_form", "name_ending"))
    if len(printed) > MAX_LINE_LENGTH or not has_ending:
        return []
    found = []
    pieces = printed.split() if CJK.match(printed) else []  # after a slogan
    for text in map(unwrap, [printed, *pieces]):
        folded = fold_in_place(text)
        starts = [0, *(match.end() for match in words("identity.before_name").finditer(folded))]
        for match in filter(None, (words("identity.company_name").match(folded, start) for start in starts)):
            name = text[match.start() : match.end()].strip()
            if name == _capitalized_tail(name) and not words("identity.not_the_company").search(match[0]):
                found.append(name)
    return list(dict.fromkeys(found))


def registrants(lines: list[PageText]) -> Iterator[PageText]:
    """The line above "(Exact name of registrant)", whatever its legal form."""
    printed = [line for line in lines if any(map(str.isalpha, line.printed))]
    for above, line in pairwise(printed):
        if words("identity.registrant").match(line.folded) and not words("identity.not_a_registrant").search(
            above.folded
        ):
            yield above


def _named_by(path: str, texts: list[PageText]) -> Iterator[tuple[int, str]]:
    for text in texts:
        printed = unwrap(text.printed)
        folded = fold_in_place(printed)
        for match in (match for pattern in each_word(path) for match in pattern.finditer(folded)):
            name = _capitalized_tail(printed[slice(*match.span(1))])
            if len(name) <= MAX_NAME_LENGTH and not words("identity.not_the_company").search(fold(name)):
                yield text.page, name


def _capitalized_tail(text: str) -> str:
    """A name starts after the last word in lower case that no name has."""
    return re.split(r"(?:^(?=.* .* )| )(?!(?:of|and|de|plc|für)\b)[a-z]+(?= )", text)[-1].strip(" ,")


def _form_entries(places: Places, path: str) -> Iterator[tuple[PageText, str]]:
    """What stands beside and below a label in the forms of the front pages."""
    last = places.front[-1].page if places.front else places.cover[-1].page if places.cover else 0
    for table in places.tables:
        if table.cells and table.cells[0].page <= last:
            for label in table.cells:
                if label.text and words(path).fullmatch(fold(label.text)) and (entry := _entry_of(label, table)):
                    yield PageText(label.page, f"{unwrap(label.text)} {unwrap(entry.text)}"), unwrap(entry.text)


def _entry_of(label: Cell, table: Table) -> Cell | None:
    filled = [cell for cell in table.cells if cell.text]
    beside = next((c for c in filled if c.row == label.row and c.column > label.column), None)
    below = next((c for c in filled if c.column == label.column and c.row > label.row), None)
    return beside if beside and not words("identity.form_label").search(fold(beside.text)) else below


def short_names(places: Places) -> list[str]:
    names = [name for _, name in _form_entries(places, "identity.short_name_label")]
    label = re.compile(rf"(?:{words('identity.short_name_label').pattern}) *: *([^\s:,;()]{{2,10}})")
    for text in places.cover:
        for match in label.finditer(fold_in_place(text.printed)):
            names.append(words("identity.after_short_name").sub("", text.printed[slice(*match.span(1))]))
    return [name for name in dict.fromkeys(names) if 1 < len(name) < MAX_NAME_LENGTH and not name.isdigit()]


def tickers(places: Places) -> list[str]:
    """From a US cover's table of securities, and from "TSX: Y" on any cover."""
    found = [name for _, name in _form_entries(places, "identity.ticker_label") if re.fullmatch(r"[A-Z.]{1,6}", name)]
    covers = " ".join(text.printed for text in places.cover + places.back_cover)
    found += [match[1] for pattern in each_word("identity.ticker") for match in pattern.finditer(covers)]
    return list(dict.fromkeys(found))[:3]
