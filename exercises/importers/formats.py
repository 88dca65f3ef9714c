"""Detecting a bank's format from its content, and finding its questions within limits."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from xml.etree.ElementTree import Element

from exercises.importers import aiken, canvas, gift, moodle, xml_parsing
from exercises.importers.items import BankQuestion
from exercises.importers.limits import MAX_BANK_MB, MAX_EXPANDED_MB, MAX_QUESTIONS, MAX_TAGS
from grader.archives import is_zip, read_zip
from grader.decoding import decode
from grader.results import Unreadable

UNKNOWN = "This is not a question bank in Moodle GIFT, Moodle XML, Aiken or Canvas QTI 1.2."

_XML_ROOT = re.compile(rb"<(\w+:)?(quiz|questestinterop)[\s>]")
# A question in GIFT can start with HTML, but with none of these.
_MARKUP = re.compile(rb"(?i)[\xef\xbb\xbf\xff\xfe\s]*<([?!]|html\b|svg\b)")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff\ufdd0-\ufdef]")


@dataclass(frozen=True)
class Bank:
    items: list[BankQuestion]
    # The other files of its zip, among which its images are looked for.
    files: Mapping[str, bytes]


def read_bank(name: str, content: bytes) -> Bank:
    if len(content) > MAX_BANK_MB << 20:
        raise Unreadable(f"A bank can be at most {MAX_BANK_MB} MB. Export it in parts.")
    files = read_zip(content, max_bytes=MAX_EXPANDED_MB * 10**6) if is_zip(content) else {}
    banks = _banks_among(files) if is_zip(content) else {name: content}
    if sum(each.count(b"<") for each in banks.values()) > MAX_TAGS:
        raise Unreadable(f"A bank can hold at most {MAX_TAGS:,} tags. Export it in parts.")
    items = list(islice(_items(banks), MAX_QUESTIONS + 1))
    if len(items) > MAX_QUESTIONS:
        raise Unreadable(f"A bank can hold at most {MAX_QUESTIONS:,} questions. Export it in parts.")
    if not items:
        newer = any(b"<assessmentItem" in each[:2000] for each in files.values() or [content])
        raise Unreadable(
            "This is QTI 2 or later. Export it as QTI 1.2."
            if newer
            else f"No questions were found. {UNKNOWN}"
        )
    return Bank(items, files)


def _head(content: bytes) -> bytes:
    # Without its zeros, UTF-16 reads as ASCII.
    return content[:20_000].replace(b"\0", b"")


def _is_xml_bank(content: bytes) -> bool:
    """Return whether the file is meant as Moodle XML or QTI, even if something stray comes before it."""
    if not (root := _XML_ROOT.search(head := _head(content))):
        return False
    before = head[: root.start()].strip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return not before or bool(_MARKUP.match(head) or re.search(rb"<question\s+type=|<item\s", head))


def _banks_among(files: Mapping[str, bytes]) -> dict[str, bytes]:
    # A course's export also holds the course's own text files.
    endings = () if any(path.endswith("imsmanifest.xml") for path in files) else (".gift", ".txt", ".aiken")
    return {
        path: content
        for path, content in sorted(files.items())
        if path.lower().endswith(endings) or (_is_xml_bank(content) and not path.endswith(".html"))
    }


def _items(banks: Mapping[str, bytes]) -> Iterator[BankQuestion]:
    roots: list[Element] = []
    for path, content in banks.items():
        try:
            if _is_xml_bank(content):
                roots.append(root := xml_parsing.parse(content))
                items = moodle.read(root)
            elif _MARKUP.match(_head(content)):
                continue
            else:
                items = _from_text(path, decode(content))
            yield from (
                replace(item, where=f"{path}, {item.where}") if len(banks) > 1 else item for item in items
            )
        except Unreadable as error:
            raise Unreadable(f"{path}: {error}") from None
    yield from canvas.read(
        *([root for root in roots if root.tag == tag] for tag in ("questestinterop", "quiz"))
    )


def _from_text(path: str, text: str) -> Iterator[BankQuestion]:
    text = _CONTROLS.sub("", re.sub("\r\n?|[\x85\u2028\u2029]", "\n", text))
    in_gift, in_aiken = (
        len(list(islice(sign.finditer(text), MAX_QUESTIONS))) for sign in (gift.ANSWERS, aiken.KEY)
    )
    if in_aiken >= max(in_gift, 1) and aiken.FIRST_OPTION.search(text):
        return aiken.read(text)
    return gift.read(text) if path.lower().endswith(".gift") or (in_gift and gift.is_bank(text)) else iter(())
