"""Read the words on a designed page. Among photographs and tints, connected ink does not show where they are."""

import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages.ocr.opencv import cv2
from finnote_pipeline.pages.ocr.picture import render
from finnote_pipeline.pages.ocr.recognizer import MAIN_MODEL, model_path

DPI = 130  # a cover prints its name and code in larger type than a table


def read_artwork(page: pymupdf.Page) -> list[Span]:
    """RapidOCR's detector finds the lines. Their boxes are as a viewer shows the page."""
    from rapidocr_onnxruntime import RapidOCR

    picture = render(page, Box(*page.rect), DPI)
    engine = RapidOCR(rec_model_path=str(model_path(MAIN_MODEL)), intra_op_num_threads=1)
    lines, _ = engine(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2BGR), use_cls=False)
    spans = []
    for corners, text, score in lines or ():
        x0, y0, x1, y1 = pymupdf.Quad(*corners).rect * picture.to_viewer
        edges = [x0 + (x1 - x0) * at / len(text) for at in range(len(text) + 1)]
        spans.append(Span(text, x0, y0, x1, y1, edges, y1 - y0, confidence=float(score)))
    return spans
