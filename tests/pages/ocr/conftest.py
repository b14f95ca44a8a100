import pytest

from finnote_pipeline.pages.ocr import recognizer


@pytest.fixture
def recognitions(monkeypatch):
    """The width of every line that the recognizer is shown."""
    widths = []
    load = recognizer._session

    class Counting:
        def __init__(self, model):
            self._session, self.get_modelmeta = load(model), load(model).get_modelmeta

        def run(self, outputs, inputs):
            widths.append(inputs["x"].shape[-1])
            return self._session.run(outputs, inputs)

    monkeypatch.setattr(recognizer, "_session", Counting)
    return widths
