"""Picking from a list: shuffling it, showing it, and reading what was picked."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from random import Random
from typing import TypeVar

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from exercises import markup
from exercises.kinds.questions.base import figure_flaws, repeats
from exercises.kinds.questions.fields import ANSWER, ParsedField, parse_field
from exercises.kinds.questions.sheet import NOTHING, Sheet, data_table, image, render
from grader.questions import Choice, Choices, Option
from grader.results import Unreadable

WithOptions = TypeVar("WithOptions", Choice, Choices)


def shuffled(question: WithOptions, rng: Random) -> WithOptions:
    if not question.shuffle:
        return question
    free = [option for option in question.options if not option.pinned]
    rng.shuffle(free)
    options = [option if option.pinned else free.pop() for option in question.options]
    return question.model_copy(update={"options": options})


def letter(index: int) -> str:
    """Return the letter for an index: A to Z, then AA."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def menu_texts(texts: Sequence[str]) -> tuple[list[str], SafeString]:
    """Return a drop-down's texts and its legend.

    A drop-down cannot show maths or markup, so for those it lists letters and the legend has the texts.
    """
    rendered = [markup.inline(text) for text in texts]
    if not any("<" in each for each in rendered):
        return [unescape(each) for each in rendered], NOTHING
    items = format_html_join("", "<li>{}</li>", zip(rendered))
    return [letter(index) for index in range(len(texts))], format_html('<ol type="A">{}</ol>', items)


def picked(value: str, texts: Sequence[str], label: str = "") -> ParsedField:
    """Parse the position that a radio button or drop-down sent."""

    def position(sent: str) -> tuple[int, str]:
        if not sent.isdecimal() or not 1 <= int(sent) <= len(texts):
            raise Unreadable("That is not one of the options.")
        return int(sent) - 1, texts[int(sent) - 1]

    return parse_field(value, position, label)


def named(answer: str, texts: Sequence[str]) -> str:
    """Return the value that a form would send for an option given by its text, its letter or its start."""
    if not (answer := answer.strip()):
        return ""
    wanted = answer.casefold()
    for fits in (
        [text == answer for text in texts],
        [wanted in (text.casefold(), markup.plain(text).casefold()) for text in texts],
        [wanted.strip("().") == letter(index).lower() for index in range(len(texts))],
        [markup.plain(text).casefold().startswith(wanted) and not wanted[-1].isdigit() for text in texts],
    ):
        if fits.count(True) == 1:
            return str(fits.index(True) + 1)
    listing = "; ".join(f"{letter(index)}: {text}" for index, text in enumerate(texts))
    raise Unreadable(f"“{answer[:60]}” does not name one option. They are {listing}")


def all_named(answer: str, texts: Sequence[str]) -> list[str]:
    """Return the form values for one option or a list of options, each given as `named` accepts it."""
    try:
        return [named(answer, texts)]
    except Unreadable:
        by = next((by for by in ("[;|\n]", ",") if re.search(by, answer)), " ")
        return [named(piece, texts) for piece in re.split(by, answer)]


def listed(
    options: Sequence[Option], sheet: Sheet, control: str, legend: str, sent: Sequence[tuple[str, str]]
) -> SafeString:
    """Render radio buttons or tick boxes. `sent` holds the field and the value that each one sends."""
    return render(
        "choice",
        type=control,
        legend=legend,
        prompt=sheet.id("prompt"),
        pictures=any(option.figure for option in options),
        options=[
            {
                "name": sheet.name(field),
                "value": value,
                "checked": sheet.value(field) == value,
                **_shown(each),
            }
            for each, (field, value) in zip(options, sent, strict=True)
        ],
        badge=sheet.badge(ANSWER),
        remarks=sheet.remarks(ANSWER),
    )


def _shown(option: Option) -> dict[str, SafeString]:
    """Return the parts of an option that a form may show."""
    if not option.figure:
        return {"text": markup.inline(option.text)}
    return {
        "text": markup.inline(option.text),
        "image": image(option.figure),
        "caption": markup.inline(option.figure.caption),
        "table": data_table(option.figure),
    }


def render_key(options: Sequence[Option]) -> SafeString:
    items = [
        (markup.inline(each.text), image(each.figure) if each.figure else "")
        for each in options
        if each.right
    ]
    if len(items) == 1:
        return format_html("<p>{}{}</p>", *items[0])
    return format_html("<ul>{}</ul>", format_html_join("", "<li>{}{}</li>", items))


def option_flaws(options: Sequence[Option]) -> Iterator[str]:
    yield from repeats("option", [option.text.strip() for option in options if not option.figure])
    yield from figure_flaws([option.figure for option in options if option.figure])
    if any(not option.text.strip() and not option.figure for option in options):
        yield "An option is empty."
    for option in options:
        if option.right and option.mistake:
            yield f"The mistake “{option.mistake}” is on a correct option."


def foreseen(option: Option) -> bool:
    return not option.right and bool(option.mistake or option.feedback or option.credit)
