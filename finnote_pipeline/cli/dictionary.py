"""`finnote dictionary`."""

import typer


def register(app: typer.Typer) -> None:
    app.command()(dictionary)


def dictionary() -> None:
    """Print every relation and column of the warehouse with its meaning, as Markdown."""
    from finnote_pipeline.storage.warehouse.dictionary import data_dictionary

    typer.echo(data_dictionary(), nl=False)
