"""A correction ends the doubt that it answers, and no other."""

from datetime import UTC, date, datetime

import pytest
from accounts import accounts
from drawing import extract

from finnote_pipeline.gate.decisions import Correction, Decision
from finnote_pipeline.meaning.doubts import HEADLESS, NO_CURRENCY
from finnote_pipeline.meaning.units.share_counts import TOO_MANY
from finnote_pipeline.pipeline.correcting import correct_facts

ANSWERS = {
    HEADLESS: Correction(period_end=date(2024, 12, 31)),
    NO_CURRENCY: Correction(unit="SGD"),
    TOO_MANY: Correction(scale=0),
}


@pytest.mark.parametrize("doubt", ANSWERS)
def test_only_the_part_in_doubt_releases_a_number(tmp_path, doubt):
    extracted = extract(accounts().save(tmp_path))
    doubted = extracted.facts[0]
    doubted.doubt = doubt
    for answered, correction in ANSWERS.items():
        decision = Decision(2, "correct", "see the page", "Lin", datetime.now(UTC), doubted.fact_id, [], [], correction)
        corrected = correct_facts(extracted, {doubted.fact_id: [decision]}).facts[0]
        assert corrected.doubt == ("" if answered == doubt else doubt)
