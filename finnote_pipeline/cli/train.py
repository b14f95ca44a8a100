"""finnote train"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from finnote_pipeline.errors import FinnoteError

DEFAULT_STEPS = 25_000


def train(
    reports: Annotated[Path, typer.Argument(help="A folder of report PDFs and of filings in HTML.")],
    model: Annotated[
        Literal["structure", "labels", "sentences", "concepts"], typer.Option(help="Which network to train.")
    ] = "structure",
    tags: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Tagged numbers, as JSON lines; not for structure."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Where to write the ONNX weights; by default MODEL.onnx.")] = None,
    steps: Annotated[int, typer.Option(min=20, help="Steps of four pages each.")] = DEFAULT_STEPS,
    seed: int = 0,
) -> None:
    """Train the network for table structure, labels, sentences or concepts, and measure it on held-out issuers."""
    out = out or Path(f"{model}.onnx")
    if tags and model == "structure":
        raise FinnoteError("--tags is for --model labels, sentences or concepts")
    if out.exists():
        raise FinnoteError(f"{out} already exists: remove it, or give another --out")
    if not out.parent.is_dir():
        raise FinnoteError(f"{out.parent}: no such folder for --out")
    if not (find_spec("torch") and find_spec("onnx")):
        raise FinnoteError("training needs torch and onnx: install finnote with its 'train' extra")
    from finnote_pipeline.training import ablation, command, sources

    if model != "structure":
        from finnote_pipeline.training.concepts import command as concepts
        from finnote_pipeline.training.labels import command as labels
        from finnote_pipeline.training.labels import sentences
        from finnote_pipeline.training.labels.tags import read_tags

        fit = {"labels": labels.train, "sentences": sentences.train, "concepts": concepts.train}[model]
        tagged = read_tags(tags or [], "prose" if model == "sentences" else "table")
        fit(sources.read_folder(reports, typer.echo), tagged, out, seed, typer.echo)
        typer.echo(f"wrote {out}")
        return
    held_out = command.train(sources.read_folder(reports, typer.echo), out, steps, seed, typer.echo)
    typer.echo(f"wrote {out}\n\n{ablation.ablate(held_out, out)}")


def register(app: typer.Typer) -> None:
    app.command()(train)
