import json

import pytest
from drawing import Report, extract
from typer.testing import CliRunner

from finnote_pipeline.cli import app


def segment_note(folder):
    report = Report().lines("Larkspur Devices Inc.", "FORM 10-K", "For the fiscal year ended December 31, 2024")
    report.new_page().heading("Note 9 - Segments").lines("(In millions, except per share amounts)")
    rows = ["Advertising costs|$3,100|$3,200", "Goodwill|9,100|9,200", "Diluted EPS|$1.55|$1.60"]
    return report.borderless(["|2024|2023", *rows, "Shares used in computing diluted EPS|2,000|2,001"]).save(folder)


def test_the_shipped_model_tells_flows_from_balances_and_shares_from_money(tmp_path):
    facts = {fact.row_path[-1]: fact for fact in extract(segment_note(tmp_path)).facts}
    assert [(fact.period_type, fact.unit.code) for fact in facts.values()] == [
        ("duration", "USD"),
        ("instant", "USD"),
        ("duration", "USD/share"),
        ("duration", "shares"),
    ]


def test_training_learns_the_tags_and_onnx_agrees_with_torch(tmp_path):
    torch = pytest.importorskip("torch")
    from finnote_pipeline.meaning.labels import OUTPUTS
    from finnote_pipeline.meaning.labels.bags import INPUTS
    from finnote_pipeline.networks import load_network
    from finnote_pipeline.training.labels.examples import TAGGED, report_examples
    from finnote_pipeline.training.labels.network import export, fit, to_tensors
    from finnote_pipeline.training.labels.tags import read_tags

    extraction = extract(segment_note(tmp_path))
    with (tmp_path / "tags.jsonl").open("w") as lines:  # the opposite of what the words say
        for fact in extraction.facts[:4]:
            kind = "instant" if fact.period_start else "duration"
            x, y = fact.box.centre
            print(
                json.dumps({"report": "r", "page": 2, "x": x, "y": y, "unit": "USD", "period_type": kind}), file=lines
            )
    examples = report_examples(
        extraction.profile, extraction.tables, read_tags([tmp_path / "tags.jsonl"])["r"], by_lists=False
    )
    tagged = [example for example in examples if example.weight == TAGGED]
    network, inputs = fit(examples + tagged * 2000, passes=4, seed=0), to_tensors(tagged)
    with torch.no_grad():
        flows, _ = network(*inputs)
    assert [int(chance > 0.5) for chance in flows] == [example.answer.flow for example in tagged] == [0, 1]
    export(network, examples[0], tmp_path / "labels.onnx")
    feed = dict(zip(INPUTS, (tensor.numpy() for tensor in inputs), strict=True))
    assert load_network(tmp_path / "labels.onnx").run(OUTPUTS, feed)[0] == pytest.approx(flows.numpy(), abs=0.01)


def test_a_line_that_is_no_tag_is_refused_by_its_number(tmp_path):
    pytest.importorskip("torch")
    (tmp_path / "tags.jsonl").write_text('\n{"report": "r"}\n')
    arguments = ["train", str(tmp_path), "--model", "labels", "--tags", str(tmp_path / "tags.jsonl")]
    result = CliRunner().invoke(app, [*arguments, "--out", str(tmp_path / "out.onnx")])
    assert result.exit_code == 1
    assert "tags.jsonl, line 2: not a tagged number" in result.output
