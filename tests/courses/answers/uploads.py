"""A course with an upload, a notebook and an essay, and files to hand in to it."""

import base64
import io
import json

from PIL import Image

from tests.courses.notebooks import example_notebook

REPORT, BIKES = "hw/report", "hw/bikes"
COURSE = """slug: {slug}
title: Example course
timezone: America/New_York
assignments:
  - {{slug: hw, title: Homework, due: 2099-02-01 12:00, late: [{{days: 1, penalty: 0.5}}], attempts: 2,
     exercises: [report, bikes, why]}}
"""
RED, BLUE = (255, 0, 0), (0, 0, 255)


def course_files(slug="example", settings=""):
    return example_notebook.files() | {
        "course.yaml": COURSE.format(slug=slug),
        "exercises/why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.\npoints: 4",
        "exercises/report/exercise.yaml": (
            f"kind: file\ntitle: Report\nprompt: Upload it.\npoints: 10\nsolution: for-markers\n{settings}"
        ),
    }


def picture(colour=RED, kind="PNG", size=(40, 20), **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def pdf(*colours, catalog="", trailer=""):
    """Return a PDF with one page of each colour. Readers rebuild the missing table of offsets."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(colours)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R {catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(colours)}>>",
    ]
    for colour in colours:
        drawing = f"{' '.join(str(part / 255) for part in colour)} rg 0 0 600 20 re f"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 20]/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF".encode()


def shown(**data):
    """Return a cell's output. `text_html` stands for `text/html`."""
    named = {key.replace("_", "/").replace("svg", "svg+xml"): value for key, value in data.items()}
    named = {
        key: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for key, value in named.items()
    }
    return {"output_type": "display_data", "data": named}


def code(source, *outputs):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": list(outputs)}


def notebook(*cells):
    cells = [{"cell_type": "markdown", "source": each} if isinstance(each, str) else each for each in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def with_answer(handout, why, *more, outputs=()):
    """Return the homework with this written answer, `more` cells after it and `outputs` on the code above."""
    filled = json.loads(example_notebook.filled_in(handout, why=why))
    places = {cell["id"]: index for index, cell in enumerate(filled["cells"])}
    filled["cells"][places["spread-answer"]]["outputs"] = list(outputs)
    filled["cells"][places["why"] + 1 : places["why"] + 1] = more
    return json.dumps(filled).encode()
