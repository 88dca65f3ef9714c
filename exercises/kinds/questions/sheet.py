"""The pieces of HTML that every kind's form is made from."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from django.template.loader import get_template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from exercises import markup
from exercises.kinds.questions.fields import MAX_FIELD, VERDICTS, Fields, outcome
from grader.questions import Figure
from grader.results import Mark

NOTHING = SafeString()
_SYMBOLS = {"right": "✓", "partly": "◐", "wrong": "✗"}


def render(template: str, **context: Any) -> SafeString:
    return mark_safe(get_template(f"questions/{template}.html").render(context))


def joined(pieces: Sequence[SafeString]) -> SafeString:
    return mark_safe("".join(pieces))


@dataclass(frozen=True)
class Sheet:
    """One student's fields and marks, as seen by the question or part whose fields start with `prefix`."""

    uid: str
    fields: Fields
    marks: Mapping[str, Mark]
    prefix: str = ""

    def within(self, prefix: str) -> "Sheet":
        return replace(self, prefix=self.prefix + prefix)

    def name(self, field: str) -> str:
        return self.prefix + field

    def id(self, field: str) -> str:
        return f"{self.uid}-{self.prefix}{field}"

    def value(self, field: str) -> str:
        return self.fields.get(self.name(field), "")

    def attributes(self, field: str, label: str, described_by: str) -> SafeString:
        """Return a control's HTML attributes. Without a `label` here, the control needs a `<label>`."""
        if self.name(field) in self.marks:
            described_by = f"{self.id(field)}-mark {described_by}".strip()
        values = {
            "id": self.id(field),
            "name": self.name(field),
            "aria-label": label,
            "aria-describedby": described_by,
        }
        return mark_safe(" ".join(f'{name}="{escape(value)}"' for name, value in values.items() if value))

    def box(self, field: str, label: str = "", described_by: str = "") -> SafeString:
        # A numeric keypad has no minus or slash, so numbers are typed as text too.
        return format_html(
            '<input type="text" {} value="{}" maxlength="{}" autocomplete="off" autocapitalize="off"'
            ' autocorrect="off" spellcheck="false">',
            self.attributes(field, label, described_by),
            self.value(field),
            MAX_FIELD,
        )

    def menu(self, field: str, texts: Sequence[str], label: str = "", empty: str = "Choose…") -> SafeString:
        """Render a drop-down list of plain texts, whose values count from 1."""
        chosen = self.value(field)
        options = "".join(
            f'<option value="{value}"{" selected" if str(value) == chosen else ""}>{escape(text)}</option>'
            for value, text in [("", empty), *enumerate(texts, 1)]
        )
        return format_html("<select {}>{}</select>", self.attributes(field, label, ""), mark_safe(options))

    def badge(self, field: str) -> SafeString:
        if not (mark := self.marks.get(self.name(field))):
            return NOTHING
        verdict = outcome(mark.share)
        return format_html(
            '<span class="q-mark q-{}" id="{}-mark"><span aria-hidden="true">{}</span> {}</span>',
            verdict,
            self.id(field),
            _SYMBOLS[verdict],
            VERDICTS[verdict],
        )

    def read_as(self, field: str) -> SafeString:
        mark = self.marks.get(self.name(field))
        if not mark or not mark.read_as:
            return NOTHING
        return format_html('<span class="q-read">Read as {}</span>', mark.read_as)

    def remarks(self, field: str) -> SafeString:
        """Render the feedback and then the mistake's name, which means little without it."""
        mark = self.marks.get(self.name(field))
        if not mark or not (mark.mistake or mark.feedback):
            return NOTHING
        return format_html(
            '<div class="q-remarks q-{}">{}{}</div>',
            outcome(mark.share),
            markup.block(mark.feedback),
            format_html('<p class="q-hint">We call this slip “{}”.</p>', mark.mistake)
            if mark.mistake
            else "",
        )


def image(figure: Figure) -> SafeString:
    # As an image, an author's SVG runs no script and fetches nothing.
    source = b64encode(figure.svg.strip().encode()).decode()
    return mark_safe(
        f'<img class="plot" src="data:image/svg+xml;base64,{source}" alt="{escape(figure.alt)}">'
    )


def data_table(figure: Figure) -> SafeString:
    if not figure.table:
        return NOTHING
    # A template loop over hundreds of cells would cost more than the rest of the page.
    rows = "".join(f"<tr><td>{'</td><td>'.join(map(escape, row))}</td></tr>" for row in figure.table.rows)
    return render("data", header=figure.table.header, rows=mark_safe(rows))


def figures(shown: Sequence[Figure]) -> SafeString:
    if not shown:
        return NOTHING
    return render("figures", figures=[(image(each), each.caption, data_table(each)) for each in shown])
