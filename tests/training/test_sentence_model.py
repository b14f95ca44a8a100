import pytest
from drawing import lay_out
from sentences import english_notes, paragraph, prose_facts, read

torch = pytest.importorskip("torch")


def test_tags_and_own_times_label_amounts_and_onnx_agrees_with_torch(tmp_path):
    from finnote_pipeline.meaning.labels.bags import INPUTS
    from finnote_pipeline.networks import load_network
    from finnote_pipeline.prose.natures import OUTPUTS
    from finnote_pipeline.training.labels import sentences
    from finnote_pipeline.training.labels.bag_network import to_inputs, write_onnx
    from finnote_pipeline.training.labels.tags import Tag, Truth

    report = paragraph(english_notes(), "Rent expense was $1.2 million. At December 31, 2024, loans were $3 million.")
    extraction = read(report, tmp_path)
    rent = prose_facts(extraction)[0]
    tags = {rent.page: [Tag(rent.box, Truth(flow=0), "")]}  # the opposite of what the words say
    examples = list(sentences.report_examples(lay_out(report.save(tmp_path)), extraction, tags))
    assert [(example.nature, example.by_words) for example in examples] == [("stock", "flow"), ("stock", None)]

    network = sentences.fit([examples[0], examples[1]._replace(nature="flow")], seed=0)
    inputs = to_inputs(example.bags for example in examples)
    with torch.no_grad():
        chances = network(*inputs).numpy()
    assert chances[0] < chances[1]
    write_onnx(network, examples[0].bags, OUTPUTS, tmp_path / "natures.onnx")
    feed = dict(zip(INPUTS, (tensor.numpy() for tensor in inputs), strict=True))
    assert load_network(tmp_path / "natures.onnx").run(OUTPUTS, feed)[0] == pytest.approx(chances, abs=0.01)
