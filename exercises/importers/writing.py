"""Turning a bank into files to add to a course, with a report on every question in it."""

import html
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from textwrap import shorten
from typing import Any

from django.utils.text import slugify
from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from exercises.arithmetic import visible
from exercises.folders import MAX_FILES, Folder, digest
from exercises.importers.conversion import MAX_BYTES, TOO_LARGE, Conversion
from exercises.importers.formats import read_bank
from exercises.importers.items import BankQuestion, Body, Unimportable
from exercises.importers.limits import MAX_EXPANDED_MB
from exercises.importers.marking import given
from exercises.kinds.questions import QUESTION_KINDS
from exercises.markup import plain
from grader.results import Unreadable

_STAMP = "# Imported as {}. This line keeps a second import from adding it again."
_STAMPED = re.compile(rb"(?m)^# Imported as ([0-9a-f]{16})\b")


@dataclass(frozen=True)
class Imported:
    slug: str
    title: str
    kind: str
    topic: str
    notes: list[str]


@dataclass(frozen=True)
class Skipped:
    name: str
    where: str
    reason: str
    # The exercise that an earlier import made of it.
    slug: str = ""


@dataclass
class Import:
    imported: list[Imported] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # None of these paths is in the course yet.
    files: dict[str, bytes] = field(default_factory=dict)


class _Representer(SafeRepresenter):
    def text(self, value: str) -> Any:
        is_passage = "\n" in value and re.sub("[\n\xa0\u2060]", "", value).isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", value, style="|" if is_passage else None)


_Representer.add_representer(str, _Representer.text)


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _Representer
    yaml.default_flow_style, yaml.sort_base_mapping_type_on_output, yaml.width = False, False, MAX_BYTES  # type: ignore[assignment]
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def yaml_text(values: dict[str, Any]) -> str:
    _yaml().dump(values, text := io.StringIO())
    return text.getvalue()


class _Slugs:
    def __init__(self, course: Folder, spent: Iterable[str]) -> None:
        # Some file systems do not tell capitals from small letters.
        self.taken = {path.partition("/")[0].lower() for path in (*course.under("exercises/"), *spent)}
        self.numbers: dict[str, Iterator[int]] = {}

    def new(self, title: str) -> str:
        stem = slugify(title.replace("_", " "))[:50].strip("-") or "question"
        slugs = (
            stem if number == 1 else f"{stem}-{number}" for number in self.numbers.setdefault(stem, count(1))
        )
        self.taken.add(slug := next(slug for slug in slugs if slug not in self.taken))
        return slug


def import_bank(name: str, content: bytes, course: Folder, spent: Iterable[str] = ()) -> Import:
    """Return what importing the bank adds to `course`.

    Raises `Unreadable` if the bank as a whole cannot be read.
    """
    bank, result, slugs, yaml = read_bank(name, content), Import(), _Slugs(course, spent), _yaml()
    earlier, copies, size = dict(_stamps(course)), Counter[str](), 0
    for item in bank.items:
        conversion = Conversion(bank.files)
        try:
            values = _exercise(item, conversion)
            copies[same := digest(json.dumps(values).encode())] += 1
            stamp = digest(f"{same} {copies[same]}".encode())[:16]
            if slug := earlier.get(stamp):
                result.skipped.append(
                    Skipped(values["title"], item.where, f"Already imported, as {slug}.", slug)
                )
                continue
            if _gives_key_away(values):
                conversion.note(f"Its name, “{values['title']}”, holds its answer, so it has another title.")
                values["title"] = _opening_words(values)
            written = _written(yaml, values, stamp, conversion)
        except Unimportable as error:
            label = _short(item.name, 200) or _short(_words(item.start), 60) or item.where.capitalize()
            result.skipped.append(Skipped(label, item.where, str(error)))
            continue
        slug = slugs.new(values["title"])
        for path, file in ({"exercise.yaml": written} | conversion.extra_files).items():
            result.files[f"exercises/{slug}/{path}"] = file
        result.imported.append(
            Imported(slug, values["title"], values["kind"], values.get("topic", ""), conversion.notes)
        )
        size += len(written) + sum(map(len, conversion.extra_files.values()))
        if size > 2 * MAX_EXPANDED_MB * 10**6:
            raise Unreadable(
                f"With their images the questions pass {2 * MAX_EXPANDED_MB} MB. Export them in parts."
            )
    if len(course.manifest) + len(result.files) >= MAX_FILES:
        raise Unreadable(f"With this bank the course would pass its limit of {MAX_FILES:,} files.")
    return result


def _stamps(course: Folder) -> Iterator[tuple[str, str]]:
    for path in course.under("exercises/"):
        slug, _, name = path.partition("/")
        if name == "exercise.yaml" and (found := _STAMPED.search(course.read(f"exercises/{path}"))):
            yield found[1].decode(), slug


def _words(source: str) -> str:
    return html.unescape(re.sub(r"</?\w[^<>]*>|^\[(html|moodle|plain|markdown)\]", " ", source[:1000]))


def _short(text: str, width: int) -> str:
    text = visible(text[:1000])
    # Text with no spaces has nowhere to break.
    return short if (short := shorten(text, width, placeholder="…")) != "…" else text[: width - 1] + "…"


def _exercise(item: BankQuestion, conversion: Conversion) -> Body:
    body = item.convert(conversion)
    if not _text(body):
        raise Unimportable("It has no text.")
    # Feedback and words are written out wherever they are used, so a short source can make a long file.
    if len(json.dumps(body, ensure_ascii=False)) > MAX_BYTES:
        raise Unimportable(TOO_LARGE)
    if "generator" not in body:
        _check(body, conversion)
    title = _short(item.name, 200)
    if title.lower() in ("", "question", "unnamed question"):
        title = _opening_words(body)
    return {"kind": body["kind"], "title": title} | given(topic=visible(item.topic[-100:])) | body


def _text(body: Body) -> str:
    return body.get("prompt") or body.get("text") or body.get("parameters", {}).get("prompt") or ""


def _opening_words(body: Body) -> str:
    paragraph = re.sub(r"\[\[\w+\]\]", "…", _text(body)[:300]).partition("\n\n")[0]
    return _short(plain(paragraph), 60) or "Question"


def _gives_key_away(values: Body) -> bool:
    """Return whether the title names only right options, or an answer that the question does not state.

    An LMS shows a question's name to staff alone, so authors put anything there.
    """
    title = re.sub(r"(?i)^\W*(q|question)?\W*\d+(?![\d.])", "", values["title"])

    def names(answer: object, text: str = title) -> bool:
        words = f"{answer:g}" if isinstance(answer, float) else str(answer).strip("*. ").casefold()
        return bool(words) and bool(re.search(rf"(?<![\w.]){re.escape(words)}(?!\w|\.\d)", text.casefold()))

    for part in (values, *values.get("parts", ()), *values.get("blanks", {}).values()):
        named = [option for option in part.get("options", ()) if names(option["text"])]
        if named and all(option.get("correct") or option.get("weight", 0) > 0 for option in named):
            return True
        keys = [part.get("answer", ""), *part.get("answers", ())]
        if any(names(key) and not names(key, _text(values)) for key in keys):
            return True
    return False


def _check(body: Body, conversion: Conversion) -> None:
    """Apply the rules of `foldwise check`, so that no import leaves a course that cannot be published."""
    kind = QUESTION_KINDS[body["kind"]]
    try:
        question = kind.schema.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        place, problem = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise Unimportable(
            f"It does not make a valid question: {f'`{place}`: ' if place else ''}{problem}."
        ) from None
    if problems := kind.problems(question):
        raise Unimportable(" ".join(problem[:200] for problem in problems[:3]))
    for caution in kind.cautions(question):
        conversion.note(caution)


def _written(yaml: YAML, values: Body, stamp: str, conversion: Conversion) -> bytes:
    stream = io.StringIO()
    for comment in (_STAMP.format(stamp), *(f"# {visible(note)}" for note in conversion.notes)):
        print(comment, file=stream)
    yaml.dump(values, stream)
    if len(written := stream.getvalue().encode()) > MAX_BYTES:
        raise Unimportable(TOO_LARGE)
    return written
