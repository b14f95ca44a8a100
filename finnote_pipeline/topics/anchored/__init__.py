"""Topics whose notes have no common title or form, and are found by the statements' figures that they print."""

from collections.abc import Callable, Iterator

from finnote_pipeline.topics.anchored.bank_ratios import find_bank_ratios
from finnote_pipeline.topics.anchored.debt import find_debt
from finnote_pipeline.topics.anchored.depreciation import find_depreciation
from finnote_pipeline.topics.anchored.grants import find_grants
from finnote_pipeline.topics.anchored.guarantees import find_guarantees
from finnote_pipeline.topics.anchored.interest import find_interest
from finnote_pipeline.topics.anchored.leases import find_leases
from finnote_pipeline.topics.anchored.maturities import find_maturities
from finnote_pipeline.topics.anchored.search import Found
from finnote_pipeline.topics.anchored.segments import find_segments
from finnote_pipeline.topics.anchored.tax import find_tax
from finnote_pipeline.topics.definitions import Reader, Topic
from finnote_pipeline.topics.tie_outs import Figures

FINDERS: dict[Reader, Callable[[Topic, Figures], Iterator[Found]]] = {
    "debt": find_debt,
    "maturities": find_maturities,
    "leases": find_leases,
    "tax": find_tax,
    "depreciation": find_depreciation,
    "interest": find_interest,
    "grants": find_grants,
    "segments": find_segments,
    "bank_ratios": find_bank_ratios,
    "guarantees": find_guarantees,
}
