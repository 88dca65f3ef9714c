"""Importing a bank, and answering what it became as `foldwise grade` does."""

from html import escape

from exercises.folders import Folder
from exercises.grading import grade
from exercises.importers.writing import import_bank
from exercises.reading import read_exercise

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63f8cfc0f01f00050001ff56c72f0d0000000049454e44ae426082"
)


def folder(files):
    return Folder(dict.fromkeys(files, ""), files.__getitem__)


def run(content, name="bank"):
    return import_bank(name, content if isinstance(content, bytes) else content.encode(), folder({}))


class Question:
    """An imported question, read back from its file, which shows that the file passes a course's checks."""

    def __init__(self, result, imported):
        self.notes = " ".join(imported.notes)
        self.definition = read_exercise(folder(result.files), f"exercises/{imported.slug}").definition
        self.spec, self.header = self.definition.spec, self.definition.header

    def result(self, *answers):
        return grade(
            self.definition, self.spec, self.definition.kind.typed(self.spec, list(map(str, answers)))
        )

    def score(self, *answers):
        return self.result(*answers).score

    def scores(self, *answers):
        return [self.score(answer) for answer in answers]

    def feedback(self, *answers):
        return "\n\n".join(mark.feedback for mark in self.result(*answers).marks if mark.feedback)


def questions(content):
    result = run(content)
    assert not result.skipped
    return [Question(result, each) for each in result.imported]


def only(content):
    [question] = questions(content)
    return question


def reason(content):
    [skipped] = run(content, "bank.gift").skipped
    return skipped.reason


def moodle(kind, text, rest="", files="", written_in="html"):
    return (
        f'<quiz><question type="{kind}"><name><text>Q</text></name><questiontext format="{written_in}">'
        f"<text>{escape(text)}</text>{files}</questiontext>{rest}</question></quiz>"
    )
