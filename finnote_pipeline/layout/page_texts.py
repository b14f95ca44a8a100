"""The words of a laid-out page, and the language of a report."""

from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import CJK, fold_in_place, named_words
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.pages.lines import unwrap

SAMPLED_PAGES = 40
UNREAD_LANGUAGE = "unknown"
MIN_FOREIGN_WORDS = 20  # an English report may quote a few names and laws
TOP_ROWS = 8  # of a grid: its headings, or the first entries of a form


def page_texts(page: PageFlow) -> Iterator[str]:
    yield from page.running
    for block in page.blocks:
        if isinstance(block, Line):
            yield block.text
        else:
            yield from (unwrap(cell.text) for cell in block.cells if cell.text and cell.row < TOP_ROWS)


def sampled(pages: list[PageFlow]) -> list[PageFlow]:
    return pages[:: max(1, len(pages) // SAMPLED_PAGES)]


def report_language(pages: list[PageFlow]) -> str:
    printed = "\n".join(text for page in sampled(pages) for text in page_texts(page))
    folded = fold_in_place(printed)
    counts = {name: len(pattern.findall(folded)) for name, pattern in named_words("identity.language").items()}
    counts["zh"] += len(CJK.findall(folded[:20000])) // 20  # a page of tables has few function words
    language = max(counts, key=lambda name: (counts[name], name == "en"))
    others = {name: p for name, p in named_words("identity.unread_language").items() if name not in counts}
    foreign = max((len(pattern.findall(folded[:20000] + folded[-20000:])) for pattern in others.values()), default=0)
    if foreign * max(len(folded) / 40000, 1) > max(counts[language], MIN_FOREIGN_WORDS):
        return UNREAD_LANGUAGE
    if min(counts["zh"], counts["en"]) > counts[language] / 4:
        return "bilingual"
    changed = sum(a != b for a, b in zip(CJK.findall(printed[:20000]), CJK.findall(folded[:20000]), strict=False))
    return "zh-Hant" if language == "zh" and changed > len(CJK.findall(printed[:20000])) / 10 else language
