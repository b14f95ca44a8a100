"""Files that say what numbers mean: an issuer's own tags, or labels given to a table."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.meaning.labels import KINDS
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Source
from finnote_pipeline.model.unit import Unit

UNKNOWN = -1
_FLOW = {"duration": 1, "instant": 0, None: UNKNOWN}


class Truth(NamedTuple):
    flow: int = UNKNOWN  # 1 or 0
    kind: int = UNKNOWN  # an index into KINDS


class Tag(NamedTuple):
    box: Box  # it speaks for each number that it touches
    answer: Truth
    concept: str  # in words


Tags = dict[int, list[Tag]]  # by page


def read_tags(paths: Iterable[Path], source: Source = "table") -> dict[str, Tags]:
    """By report. Each line is a JSON object, as the model card describes."""
    tags: dict[str, Tags] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                if line.strip() and (row := json.loads(line)).get("kind", "table") == source:
                    tags[row["report"]][int(row["page"])].append(_tag(row))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise FinnoteError(f"{path}, line {number}: not a tagged number ({error!r})") from error
    return tags


def _tag(row: dict[str, Any]) -> Tag:
    box = Box(*map(float, row.get("box") or (row["x"], row["y"]) * 2)).grown(0.01)
    kind = row.get("measures") or Unit.from_code(row["unit"]).kind
    concept = " ".join(re.findall("[A-Z][a-z]+", row.get("concept", "")))
    # Issuers tag the periods of rates and share counts as they please.
    flow = _FLOW[row["period_type"]] if kind == "money" or "measures" in row else UNKNOWN
    return Tag(box, Truth(flow, KINDS.index(kind)), concept)
