import numpy as np
import pytest
from typer.testing import CliRunner

from finnote_pipeline.cli import app
from finnote_pipeline.demo import draw_report
from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless, spans_to_nodes
from finnote_pipeline.tables.borderless.graph import build_graph
from finnote_pipeline.tables.borderless.predictions import Role, run_network
from finnote_pipeline.training.ablation import score_pages
from finnote_pipeline.training.examples import make_example
from finnote_pipeline.training.generator import BENCHMARK_SEEDS, generate_page
from finnote_pipeline.training.sources import generated_pages


def graph_of(seed):
    page = generate_page(seed).page
    return build_graph(page, spans_to_nodes(page, page.spans))


def test_the_shipped_network_beats_alignment_on_unseen_pages():
    pages = list(generated_pages(BENCHMARK_SEEDS[:80]))
    alone, fused = score_pages(pages, None), score_pages(pages, WEIGHTS)
    assert fused["right tables"] > alone["right tables"] > 0.7 * alone["tables"]
    assert WEIGHTS.stat().st_size < 5_000_000


def test_the_shipped_weights_match_the_features_that_the_code_gives():
    right = []
    for example in filter(None, map(make_example, generated_pages(BENCHMARK_SEEDS[:20]))):
        graph = example.graph._replace(edges=example.graph.edges.astype(np.float32))
        right += list(run_network(graph, WEIGHTS)[0].argmax(axis=1) == example.roles)
        assert set(example.roles) <= {-1, *Role}
    assert np.mean(right) > 0.97


def test_the_network_is_on_the_default_path():
    page = next(sample.page for sample in map(generate_page, BENCHMARK_SEEDS) if sample.grids)
    assert {grid.method for grid in find_borderless(page, page.spans, [])} == {"model"}


def test_torch_and_onnx_agree_on_a_page_of_another_size(tmp_path):
    torch = pytest.importorskip("torch")
    from finnote_pipeline.training.network import StructureNetwork, export

    torch.manual_seed(0)
    traced, other = graph_of(1), graph_of(2)
    assert len(traced.nodes) != len(other.nodes)
    network = StructureNetwork(traced).eval()
    export(network, traced, tmp_path / "net.onnx")
    expected = network(*map(torch.from_numpy, other))
    for logits, got in zip(expected, run_network(other, tmp_path / "net.onnx"), strict=True):
        np.testing.assert_allclose(got, logits.softmax(-1).detach().numpy(), atol=1e-5)


def test_train_writes_weights_and_never_overwrites_them(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("finnote_pipeline.training.ablation.GENERATED_PAGES", 5)
    draw_report(tmp_path / "made-up.pdf")
    (tmp_path / "broken.pdf").write_text("not a PDF")
    arguments = ["train", str(tmp_path), "--out", str(tmp_path / "net.onnx"), "--steps", "20"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    assert "skipped: " in result.output and "| generated: numbers right" in result.output
    again = CliRunner().invoke(app, arguments)
    assert again.exit_code == 1 and "already exists" in again.output


def test_train_names_a_folder_without_reports(tmp_path):
    pytest.importorskip("torch")
    result = CliRunner().invoke(app, ["train", str(tmp_path), "--out", str(tmp_path / "net.onnx")])
    assert result.exit_code == 1 and "not a folder with PDF files" in result.output
