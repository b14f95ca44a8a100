"""The trained model of whether an amount in an English sentence is a balance or a flow, where no time says so."""

from pathlib import Path

from finnote_pipeline.meaning.labels.bags import INPUTS, Bag, hash_token, to_arrays, to_bag
from finnote_pipeline.meaning.labels.features import english_bag, english_stems, with_pairs
from finnote_pipeline.model.period import Nature
from finnote_pipeline.networks import load_network
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.sentences import Sentence
from finnote_pipeline.prose.tokens import Kind

WEIGHTS = Path(__file__).with_name("natures.onnx")
FIELDS = ("just_before", "just_after", "before", "after", "name", "sentence", "title")
OUTPUTS = ["flow"]
NEAR, FAR = 3, 10  # words
SURE = 0.95  # to overrule the word lists


def is_readable(mention: Mention, sentence: Sentence) -> bool:
    return mention.amount.quantity == "money" and not sentence.text.grammar.is_chinese


def amount_features(mention: Mention, sentence: Sentence) -> tuple[Bag, ...]:
    """Without the words of time, so that "as at 30 June" can label a sentence for training."""
    first, folded = mention.twin or mention, sentence.text.folded
    said = [token for token in sentence.tokens if token.kind not in (Kind.TIME, Kind.AMOUNT)]
    before = english_stems(" ".join(folded[t.start : t.end] for t in said if t.end <= first.amount.start))
    after = english_stems(" ".join(folded[t.start : t.end] for t in said if t.start >= first.amount.end))
    return (
        to_bag(with_pairs(before[-NEAR:])),
        to_bag(with_pairs(after[:NEAR])),
        to_bag(with_pairs(before[-FAR:])),
        to_bag(map(hash_token, after[:FAR])),
        english_bag(" ".join((*first.item.path[-1:], first.measure))),
        to_bag(map(hash_token, before[::-1] + after)),
        english_bag("".join(sentence.passage.context.headings[-1:])),
    )


def nature_by_model(mention: Mention, sentence: Sentence) -> Nature | None:
    if not is_readable(mention, sentence):
        return None
    inputs = to_arrays([amount_features(mention, sentence)])
    [[chance]] = load_network(WEIGHTS).run(OUTPUTS, dict(zip(INPUTS, inputs, strict=True)))
    return sure_nature(float(chance))


def sure_nature(chance_of_flow: float) -> Nature | None:
    return "flow" if chance_of_flow > SURE else "stock" if chance_of_flow < 1 - SURE else None
