"""Importing question banks: time against size, and how soon a bomb is refused."""

import io
import zipfile
from contextlib import suppress

from benchmarks.measuring import Row, seconds
from exercises.folders import Folder
from exercises.importers.writing import import_bank
from grader.results import Unreadable


def gift(count):
    return "".join(
        f"::Question::What is {n} + 1? {{={n + 1}#Yes ~{n}#No ~%50%{n + 2}}}\n\n" for n in range(count)
    )


def aiken(count):
    return "".join(f"What is {n} + 1?\nA. {n}\nB. {n + 1}\nC. {n + 2}\nANSWER: B\n\n" for n in range(count))


def moodle_xml(count):
    question = (
        '<question type="numerical"><name><text>Sum</text></name><questiontext format="html"><text><![CDATA['
        r"<p>What is <b>exactly</b> \({0} + 1\)?</p>]]></text></questiontext>"
        '<answer fraction="100"><text>{1}</text><tolerance>0.1</tolerance></answer></question>'
    )
    return "<quiz>" + "".join(question.format(n, n + 1) for n in range(count)) + "</quiz>"


def qti(count):
    question = (
        '<item title="Question"><itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>question_type'
        "</fieldlabel><fieldentry>numerical_question</fieldentry></qtimetadatafield></qtimetadata>"
        "</itemmetadata><presentation><material><mattext>What is {0} + 1?</mattext></material></presentation>"
        "<resprocessing><respcondition><conditionvar><varequal>{1}</varequal></conditionvar>"
        "<setvar>100</setvar></respcondition></resprocessing></item>"
    )
    return (
        "<questestinterop>" + "".join(question.format(n, n + 1) for n in range(count)) + "</questestinterop>"
    )


def importing(content, count):
    def action():
        imported = []
        with suppress(Unreadable):
            imported = import_bank("bank", content, Folder({}, bytes)).imported
        assert len(imported) == count

    return seconds(action)


def bombs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    yield "XML entities", f'<!DOCTYPE quiz [<!ENTITY e0 "ha">{entities}]><quiz>&e10;</quiz>'.encode()
    yield "XML a million levels deep", b"<quiz>" + b"<a>" * 10**6
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bank.xml", bytes(120 * 10**6))
    yield "a zip of 120 MB", stream.getvalue()


def run(count=5000):
    for name, bank in {"GIFT": gift, "Aiken": aiken, "Moodle XML": moodle_xml, "QTI": qti}.items():
        importing(bank(1).encode(), 1)
        tenth, whole = (importing(bank(size).encode(), size) for size in (count // 10, count))
        yield Row(
            f"Import {count:,} questions, {name}",
            whole,
            floor=10 * tenth,
            floor_name="ten tenths",
            at_most=1.3,
        )
    for name, content in bombs():
        yield Row(f"Refuse {name}", importing(content, 0), at_most=0.5)
