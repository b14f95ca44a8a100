"""`python -m finnote_pipeline` is the `finnote` command."""

from finnote_pipeline.cli import app

if __name__ == "__main__":
    app(prog_name="finnote")
