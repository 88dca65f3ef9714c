"""The examples in the authors' guide, and ways to answer them."""

import re
from pathlib import Path

from ruamel.yaml import YAML

from exercises.kinds.questions import QUESTION_KINDS

GUIDE = (Path(__file__).parents[3] / "docs" / "questions.md").read_text(encoding="utf-8")
SOURCES = [YAML(typ="safe").load(block) for block in re.findall(r"(?s)```yaml\n(.*?)```", GUIDE)]


def load(source):
    return QUESTION_KINDS[source["kind"]].schema.model_validate(source)


EXAMPLES = [load(source) for source in SOURCES]


def example(kind, /, **changes):
    return load(next(source for source in SOURCES if source["kind"] == kind) | changes)


def marked(question, *answers):
    kind = QUESTION_KINDS[question.kind]
    return kind.mark(question, kind.parse(question, kind.typed(question, answers)))


def score(question, *answers):
    return marked(question, *answers).score


def problems(question):
    return " ".join(QUESTION_KINDS[question.kind].problems(question))
