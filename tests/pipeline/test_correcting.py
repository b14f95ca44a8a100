"""A correction ends the doubt that it answers, and no other."""

from datetime import UTC, date, datetime

import pytest
from accounts import accounts
from drawing import extract

from finnote_pipeline.gate.decisions import Correction, Decision
from finnote_pipeline.meaning.doubts import HEADLESS, NO_CURRENCY
from finnote_pipeline.meaning.units.declared import GUESSED
from finnote_pipeline.meaning.units.share_counts import TOO_MANY
from finnote_pipeline.model.fact import Basis
from finnote_pipeline.model.unit import Unit
from finnote_pipeline.pipeline.correcting import correct_facts

ANSWERS = {
    HEADLESS: Correction(period_end=date(2024, 12, 31)),
    NO_CURRENCY: Correction(unit="SGD"),
    TOO_MANY: Correction(scale=0),
}


def first_corrected(extracted, correction):
    fact_id = extracted.facts[0].fact_id
    decision = Decision(2, "correct", "see the page", "Lin", datetime.now(UTC), fact_id, [], [], correction)
    return correct_facts(extracted, {fact_id: [decision]}).facts[0]


@pytest.mark.parametrize("doubt", ANSWERS)
def test_only_the_part_in_doubt_releases_a_number(tmp_path, doubt):
    extracted = extract(accounts().save(tmp_path))
    doubted = extracted.facts[0]
    doubted.doubt = doubt
    for answered, correction in ANSWERS.items():
        assert first_corrected(extracted, correction).doubt == ("" if answered == doubt else doubt)


@pytest.mark.parametrize(("currency", "source"), [("USD", "reviewer"), (None, GUESSED)])
def test_a_scale_says_that_a_figure_is_money_but_names_no_currency(tmp_path, currency, source):
    extracted = extract(accounts().save(tmp_path))
    doubted = extracted.facts[0]
    doubted.unit, doubted.basis = Unit("money", currency), Basis(GUESSED, GUESSED, "column", "statement")
    assert first_corrected(extracted, Correction(scale=6)).basis == Basis(source, "reviewer", "column", "statement")
