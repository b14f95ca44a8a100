"""The form of a column's amounts, which tells where OCR took a comma for a dot. No digit is ever changed here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from finnote_pipeline.language.digits import read_digits
from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.ocr.separators import regrouped, split_groups

COLUMN_MAJORITY = 2 / 3  # of its amounts, with one number of decimals
FEWEST_RATES = 5  # such as 4.750, with no comma among them; so many commas are not all misread

_DIGITS = re.compile(r"\d(?:.*\d)?")


class ColumnForms:
    def __init__(self, table: Table, decimal_comma: bool) -> None:
        columns = defaultdict(list)
        rows = defaultdict(list)
        for cell in table.cells:
            if cell.row >= table.header_rows:
                columns[cell.column].append(cell.text)
                rows[cell.row].append(cell.text)
        self._whole_rows = {row for row, texts in rows.items() if column_places(texts, decimal_comma) == 0}
        self._decimal_comma = decimal_comma
        self._places = {column: column_places(texts, decimal_comma) for column, texts in columns.items()}
        self._usual_places = column_places((text for texts in columns.values() for text in texts), decimal_comma)

    def mended(self, text: str, cell: Cell) -> str:
        """A reading of the cell. 1.234 among whole amounts may be earnings a share, unless its row has them too."""
        places = self._places.get(cell.column)
        if places == 0 and cell.row in self._whole_rows and self.rejects(text, cell.column):
            text = with_other_separator(text)
        return in_form(text, places, self._decimal_comma)

    def rejects(self, text: str, column: int) -> bool:
        places = self._places.get(column)
        return is_malformed(text, self._usual_places if places is None else places, self._decimal_comma)


def column_places(texts: Iterable[str], decimal_comma: bool) -> int | None:
    """The decimal places that a column's grouped amounts have, if most agree."""
    read = [read_digits(_digits(text), decimal_comma) for text in texts]
    places = Counter(len(digits.fraction) for digits in read if digits and digits.is_grouped)
    if not places and sum(len(digits.fraction) == 3 for digits in read if digits) >= FEWEST_RATES:
        return 3
    usual, count = places.most_common(1)[0] if places else (None, 0)
    return usual if count and count >= COLUMN_MAJORITY * places.total() else None


def in_form(text: str, places: int | None, decimal_comma: bool) -> str:
    """The amount with the separators that its groups of digits and its column call for; unchanged if they don't fit."""
    printed = _digits(text)
    groups, digits = split_groups(printed), read_digits(printed, decimal_comma)
    if not printed or "%" in text or (digits and (len(groups[-1]) != 3 or len(groups) == 2)):
        return text
    decimals = len(groups[-1]) if len(groups[-1]) != 3 or places == 3 else 0
    mended = regrouped(groups, bool(decimals), decimal_comma) if places == decimals else None
    return text.replace("\n", "").replace(printed, mended) if mended and mended != printed else text


def with_other_separator(text: str) -> str:
    """31,657 for 31.657. Any other form is left as it is."""
    return text.translate(str.maketrans(".,", ",.")) if re.fullmatch(r"[^.,]*\d[.,]\d{3}\)?", text) else text


def is_malformed(text: str, places: int | None, decimal_comma: bool) -> bool:
    """Whether the amount's form shows that a separator or a bracket was misread."""
    if not (printed := _digits(text)):
        return False
    digits = read_digits(printed, decimal_comma)
    if text.count("(") != text.count(")") or digits is None:
        return True
    return "%" not in text and printed[0] != "0" and places is not None and len(digits.fraction) == 3 != places


def _digits(text: str) -> str:
    """An amount without its signs; nothing of other text."""
    found = _DIGITS.search(text.replace("\n", "")) if is_figure(text) else None
    return found[0] if found else ""
