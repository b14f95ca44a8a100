import pytest

from finnote_pipeline.pages.ocr import recognizer


@pytest.fixture
def recognitions(monkeypatch):
    """The width of every line that the recognizer is shown."""
    widths = []
    session = recognizer._session()

    class Counting:
        get_modelmeta = session.get_modelmeta

        def run(self, outputs, inputs):
            widths.append(inputs["x"].shape[-1])
            return session.run(outputs, inputs)

    monkeypatch.setattr(recognizer, "_session", Counting)
    return widths
