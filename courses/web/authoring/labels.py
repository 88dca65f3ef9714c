"""The editor's labels for kinds and keys, and their order. Anything not listed is shown by its own name."""

import re
from collections.abc import Collection
from itertools import pairwise, starmap

KIND_NAMES = {
    "choice": "Choose one option",
    "choices": "Tick several options",
    "number": "A number",
    "formula": "A number, with values drawn for each student",
    "generator": "A question made by your own Python",
    "text": "A word or phrase",
    "blanks": "Fill in the blanks",
    "matching": "Match pairs",
    "ordering": "Put in order",
    "grid": "A table of numbers",
    "click": "Click on a plot",
    "parts": "Several parts",
    "essay": "An essay, marked by hand",
    "file": "An upload, marked by hand",
    "function": "Code: write a function",
    "model": "Code: train a model",
    "notebook": "Code: a homework notebook",
}
FIRST = ("title", "description", "prompt", "text", "correct", "opens", "due")
COMMON = {
    *FIRST,
    *("points", "solution", "decimals", "unit", "responses", "distractors", "require"),
    *("args", "raises", "visible", "hint", "hidden_results"),
    *("file", "positive", "split", "at_least", "at_most"),
    *(
        "attempts",
        "question_attempts",
        "late",
        "late_days",
        "draw",
        "access_code",
        "networks",
        "team_size",
        "category",
    ),
    *("public", "open_sign_up", "submissions_per_day", "baselines", "show_answers"),
    *("timezone", "grading", "practice", "drop_lowest", "categories", "letters", "ends"),
}
HIDDEN = ("kind", "slug", "shown")
LONG = ("prompt", "solution", "description", "svg")
LABELS = {
    "args": "Arguments",
    "kwargs": "Keyword arguments",
    "late": "Late penalties",
    "networks": "Networks of the exam room",
    "responses": "Foreseen answers",
    "require": "Conditions",
    "solution": "Worked solution",
    "timezone": "Time zone",
    "ends": "End of term",
    "sklearn": "Data set of scikit-learn's",
    "cpu_seconds": "Processor seconds",
    "memory_mb": "Memory in MB",
}
# The keys whose entries have names, each with the label of what stands beside a name.
NAMED = {"letters": "From %", "baselines": "File", "categories": "", "values": "is"}
# Here 40% is 40, and the schema reads the sign itself.
IN_PERCENT = ("weight", "letters")
ENTRIES = {
    "criteria": "criterion",
    "categories": "category",
    "late": "step",
    "networks": "network",
    "practice": "question",
    "pool": "question",
    "require": "condition",
    "accepts": "form",
}


def label_for(key: str) -> str:
    return LABELS.get(key) or key.replace("_", " ").capitalize()


def entry_noun(key: str) -> str:
    """Return what one entry of this list is called."""
    return ENTRIES.get(key) or label_for(key).lower().removesuffix("s")


def in_labels(message: str, keys: Collection[str] = ()) -> str:
    """Return a fault's message with its leading key, and any of `keys`, replaced by their labels."""

    def label(found: re.Match[str]) -> str:
        steps = re.sub(r"^assignments\.\d+\.?", "", found[1]).removesuffix(": true").split(".")
        leads = found.start() == 0 and message.startswith((": ", " is missing."), found.end())
        if not (leads or steps[0] in keys):
            return f"“{found[1]}”"
        words = starmap(_step_label, pairwise(["", *steps]))
        return f"“{', '.join(words)}”" + " ticked" * found[1].endswith(": true")

    return re.sub(r"`([^`\n]+)`", label, message).removeprefix("“”: ")


def _step_label(outer: str, step: str) -> str:
    if outer in NAMED:
        return step
    return f"{entry_noun(outer)} {int(step) + 1}" if step.isdecimal() else label_for(step)


def kind_name(kind: object) -> str:
    return KIND_NAMES.get(str(kind), str(kind))
