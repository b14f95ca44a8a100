"""finnote train"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.errors import FinnoteError

DEFAULT_STEPS = 30_000


def train(
    reports: Annotated[Path, typer.Argument(help="A folder of report PDFs.")],
    out: Annotated[Path, typer.Option(help="Where to write the ONNX weights.")] = Path("structure.onnx"),
    steps: Annotated[int, typer.Option(min=20, help="Steps of four pages each.")] = DEFAULT_STEPS,
    seed: int = 0,
) -> None:
    """Train the table structure network, and compare it with alignment alone on held-out issuers."""
    if out.exists():
        raise FinnoteError(f"{out} already exists: remove it, or give another --out")
    if not out.parent.is_dir():
        raise FinnoteError(f"{out.parent}: no such folder for --out")
    if not (find_spec("torch") and find_spec("onnx")):
        raise FinnoteError("training needs torch and onnx: install finnote with its 'train' extra")
    from finnote_pipeline.training import ablation, command, sources

    held_out = command.train(sources.read_folder(reports, typer.echo), out, steps, seed, typer.echo)
    typer.echo(f"wrote {out}\n\n{ablation.ablate(held_out, out)}")


def register(app: typer.Typer) -> None:
    app.command()(train)
