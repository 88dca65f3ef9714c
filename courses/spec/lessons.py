"""Parsing a lesson's Markdown into blocks: prose, snippets, exercises, figures and labs."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from django.utils.html import escape
from django.utils.text import slugify
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.container import container_plugin

from exercises import markup, maths
from exercises.documents import suggestion
from exercises.faults import Fault, Faults, InvalidCourse, Unusable
from exercises.folders import Folder
from exercises.labs import LABS
from grader.illustrations import Illustrations

DIRECTIVES = ("exercise", "figure", "lab")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_VALUE = re.compile(r"\{\{ (\w+) \}\}")
_PARSER = markup.parser().use(container_plugin, "directive", validate=lambda *_: True)

# `type` is "html", "snippet" or a directive; `line` is where it starts.
Block = dict[str, Any]


@dataclass
class LessonSource:
    slug: str
    title: str = ""
    blocks: list[Block] = field(default_factory=list)
    # Each second-level heading's anchor and title, the plain text under it, and any `html` of the title.
    sections: list[dict[str, str]] = field(default_factory=lambda: [{"anchor": "", "title": "", "text": ""}])
    # The paths of the images that it shows and the files that it links to, each with its line.
    files: dict[str, int] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"lessons/{self.slug}.md"

    @property
    def code_path(self) -> str:
        return f"lessons/{self.slug}.py"

    def of_type(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block["type"] == kind]

    def fault(self, line: int, message: str) -> Fault:
        return Fault(self.path, line, message)


def title_of(text: str) -> str:
    """Return a lesson's title without parsing it, which is much quicker and good enough for a list."""
    found = re.search(r"(?m)^# +(.+)", text)
    return found[1] if found else ""


def read_lesson(folder: Folder, slug: str) -> tuple[LessonSource, Faults]:
    """Return the blocks that could be read, and the faults of the others."""
    lesson, faults = LessonSource(slug), Faults()
    try:
        tokens = markup.parse_within_limits(folder.text(lesson.path), _PARSER)
    except Unusable as error:
        return lesson, Faults([lesson.fault(error.line, str(error))])
    for node in SyntaxTreeNode(tokens).children:
        line = node.map[0] + 1 if node.map else 1
        with faults.gathering():
            _add(lesson, folder, node, line)
    if not lesson.title:
        faults.append(lesson.fault(1, "A lesson starts with its title, such as `# Decision trees`."))
    return lesson, faults


def illustrate(lesson: LessonSource, made: Illustrations) -> None:
    """Put the figures and values that the lesson's code made in their places."""
    wanted: list[tuple[Block, str, Collection[str]]] = [
        *((block, block["name"], made.figures) for block in lesson.of_type("figure")),
        *((b, name, made.values) for b in lesson.blocks for name in _VALUE.findall(b.get("html", ""))),
    ]
    Faults(
        lesson.fault(block["line"], f"{lesson.code_path} makes no `{name}`.{suggestion(name, known)}")
        for block, name, known in wanted
        if name not in known
    ).raise_any()
    for block in lesson.blocks:
        if block["type"] == "figure":
            block["figure"] = made.figures[block["name"]].model_dump(mode="json")
        if "html" in block:
            block["html"] = _VALUE.sub(lambda m: escape(made.values[m[1]]), block["html"])
    for section in lesson.sections:
        section["text"] = _VALUE.sub(lambda m: made.values.get(m[1], ""), section["text"])


def _add(lesson: LessonSource, folder: Folder, node: SyntaxTreeNode, line: int) -> None:
    tokens = node.to_tokens()
    runs = (_plain(token) for token in tokens if token.children)
    text = (" · " if node.type == "table" else " ").join(filter(None, runs))
    for child in _inline(tokens):
        _resolve(lesson, folder, child, line)
    if node.tag == "h1" and not lesson.title:
        lesson.title = text[:200]
        lesson.sections[0] |= _typeset(tokens[1])
    elif node.type == "container_directive":
        lesson.blocks.append(_directive(lesson, node, line) | {"html": _render(tokens[1:-1])})
    elif node.type == "fence" and node.info.split() == ["python", "run"]:
        lesson.blocks.append({"type": "snippet", "line": line, "code": node.content})
    else:
        if any(token.type == "container_directive_open" for token in tokens):
            raise InvalidCourse(
                lesson.fault(line, "A `:::` block cannot stand inside a list or a quotation.")
            )
        if node.tag == "h2":
            anchor = f"{len(lesson.sections)}-{slugify(text)}"
            tokens[0].attrSet("id", anchor)
            lesson.sections.append({"anchor": anchor, "title": text, "text": ""} | _typeset(tokens[1]))
        else:
            lesson.sections[-1]["text"] += f" {text}"
        lesson.blocks.append({"type": "html", "line": line, "html": _render(tokens)})


def _directive(lesson: LessonSource, node: SyntaxTreeNode, line: int) -> Block:
    kind, _, name = node.info.strip().partition(" ")
    if kind not in DIRECTIVES or not name:
        raise InvalidCourse(
            lesson.fault(line, f"After `:::` comes one of {', '.join(DIRECTIVES)}, and then a name.")
        )
    # An unclosed block would take in the rest of the lesson.
    if len(node.children) > (kind != "exercise") or any(child.type != "paragraph" for child in node.children):
        raise InvalidCourse(lesson.fault(line, f"Close this {kind} with a line that holds only `:::`."))
    name = name.strip()
    if kind == "lab" and name not in LABS:
        hint = suggestion(name, LABS) or f" The labs are {', '.join(LABS)}."
        raise InvalidCourse(lesson.fault(line, f"There is no lab `{name}`.{hint}"))
    return {"type": kind, "line": line, "name": name}


def _resolve(lesson: LessonSource, folder: Folder, token: Token, line: int) -> None:
    """Point an image, or a link to a lesson or another of the course's files, at its address on the site."""
    attribute = {"image": "src", "link_open": "href"}.get(token.type)
    if not attribute or (url := urlsplit(str(token.attrs[attribute]))).scheme == "data":
        return
    path = posixpath.normpath(posixpath.join("lessons", unquote(url.path)))
    if token.type == "image":
        if url.netloc or path not in folder or not path.lower().endswith(IMAGE_SUFFIXES):
            raise InvalidCourse(
                lesson.fault(line, f"`{url.geturl()}` is not an image in the course's folder.")
            )
        lesson.files[path] = line
        token.attrSet("src", f"../../images/{quote(path)}")
    elif url.scheme or url.netloc:
        return
    elif path.endswith(".md"):
        if path not in folder:
            raise InvalidCourse(lesson.fault(line, f"There is no lesson `{path}`."))
        token.attrSet("href", f"../{quote(posixpath.basename(path).removesuffix('.md'))}/")
    elif path in folder:
        lesson.files[path] = line
        token.attrSet("href", f"../../files/{quote(path)}?download")
    elif not _is_page(folder, url.path, path):
        message = (
            f"The link `{url.geturl()}` leads nowhere: there is no file `{path}` in the course's folder."
        )
        raise InvalidCourse(lesson.fault(line, message + suggestion(path, folder.under("")[:2000])))


def _is_page(folder: Folder, written: str, path: str) -> bool:
    """Return whether a link is to this page, to another lesson's page or to another part of the site."""
    return not written or path.startswith(("/", "..")) or f"lessons/{path}.md" in folder


def _plain(run: Token) -> str:
    def text(token: Token) -> str:
        if token.type == "math_inline":
            return maths.as_text(token.content)
        return " " if token.type.endswith("break") else "" if token.type == "image" else token.content

    return "".join(map(text, run.children or [])).strip()


def _typeset(heading: Token) -> dict[str, str]:
    """Return a section's `html`, if its heading holds maths. It has no links, as it goes inside one."""
    if not any(token.type == "math_inline" for token in heading.children or []):
        return {}
    kept = [token for token in heading.children or [] if token.type not in ("link_open", "link_close")]
    return {"html": _render([heading.copy(children=kept)])}


def _inline(tokens: list[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or [] if child.content or child.attrs)


def _render(tokens: list[Token]) -> str:
    return _PARSER.renderer.render(tokens, _PARSER.options, {})
