"""What the public banks lack: Moodle's other types, and a whole Canvas export."""

import re
from html import escape

import pytest
from numpy.random import default_rng

from exercises.importers.formula import generate
from exercises.kinds.questions.number import precision
from tests.exercises.importers.banks import PNG, moodle, only, reason, run
from tests.zips import zipped


def answers(*pairs):
    return "".join(f'<answer fraction="{share}"><text>{text}</text></answer>' for text, share in pairs)


UNIT = "<units><unit><multiplier>1</multiplier><unit_name>kg</unit_name></unit></units>"


def test_moodles_types_mark_as_moodle_does():
    ticks = "<single>false</single><defaultgrade>4</defaultgrade>" + answers(("a", 75), ("b", 25), ("c", -50))
    assert only(moodle("multichoice", "Q", ticks)).scores("a;b", "a", "a;c", "b;c") == [4, 3, 1, 0]
    assert only(moodle("truefalse", "Q", answers(("true", 0), ("false", 100)))).scores("False", "True") == [
        1,
        0,
    ]
    number = only(moodle("numerical", "Q", answers((5, 100), ("*", 10)) + UNIT))
    assert number.scores("5 kg", 5, 77) == [1, 1, 0.1]
    order = only(
        moodle(
            "ordering",
            "Q",
            "<gradingtype>ALL_OR_NOTHING</gradingtype>" + answers(*zip("xyz", "123", strict=True)),
        )
    )
    assert order.scores("x;y;z", "x;z;y") == [1, 0]
    rows = [("x", "one"), ("y", "two"), ("", "three")]
    pairs = "".join(
        f"<subquestion><text>{left}</text><answer><text>{right}</text></answer></subquestion>"
        for left, right in rows
    )
    assert only(moodle("matching", "Q", pairs)).scores("one;two", "one;three") == [1, 0.5]
    words = [("cat", 1), ("mat", 2), ("dog", 1), ("rug", 2)]
    menus = "".join(
        f"<selectoption><text>{word}</text><group>{group}</group></selectoption>" for word, group in words
    )
    assert only(moodle("gapselect", "[[1]] on [[2]]", menus)).scores("cat;mat", "dog;mat") == [1, 0.5]


def test_a_drop_down_with_one_option_earns_its_share():
    words = [("cat", 1), ("mat", 2), ("dog", 1)]
    menus = "".join(f"<dragbox><text>{word}</text><group>{group}</group></dragbox>" for word, group in words)
    question = only(moodle("ddwtos", "[[1]] on [[2]]", menus))
    assert question.scores("cat;mat", "dog;mat", "cat;(blank)") == [1, 0.5, 0.5]


def test_the_form_does_not_state_a_tolerance_that_may_be_a_share_of_the_key():
    rest = '<answer fraction="100"><text>42.37</text><tolerance>0.4237</tolerance></answer>'
    question = only(moodle("numerical", "To within 1%?", rest))
    assert precision(question.spec) == "Round only if the question says so."
    assert question.scores(42.79, 42.8) == [1, 0]


def test_cloze_takes_capitals_escapes_and_tick_boxes():
    question = only(moodle("cloze", r"{1:SAC:=R&amp;D~%50%C\#} and {2:MR:=x~=y~z}"))
    assert [question.score(*each) for each in (["R&D", "x;y"], ["r&d", "x"], ["C#", "x;y;z"])] == [3, 1, 1.5]


def test_what_markers_are_told_stays_out_of_what_students_see():
    question = only(moodle("essay", "Why?", "<graderinfo><text>Look for leakage</text></graderinfo>"))
    assert "leakage" in question.notes
    assert "leakage" not in question.definition.model_dump_json()


@pytest.mark.parametrize(
    ("bank", "why"),
    [
        (moodle("ddmarker", "Q"), "ddmarker"),
        (moodle("calculatedsimple", "Q"), "formulas"),
        (moodle("ordering", "Q"), "part marks"),
        (moodle("numerical", "Q", answers((5, 100)) + UNIT + "<unitgradingtype>1</unitgradingtype>"), "unit"),
        (moodle("cloze", "{1:MC:=a~%-50%b} {1:SA:=c}"), "takes marks from the others"),
        (moodle("cloze", r"\(x = {1:NM:=2}\)"), "inside maths"),
        (moodle("essay", "Q", "<attachmentsrequired>1</attachmentsrequired>"), "asks for a file"),
        (moodle("essay", "Q", "<defaultgrade>-1</defaultgrade>"), "`points`"),
    ],
    ids=range(8),
)
def test_a_question_that_would_mark_differently_is_skipped(bank, why):
    assert why in reason(bank)


def item(kind, text="Q", rest="", label="question_type"):
    return (
        f'<item title="Question"><itemmetadata><qtimetadata><qtimetadatafield>'
        f"<fieldlabel>{label}</fieldlabel>"
        f"<fieldentry>{kind}</fieldentry></qtimetadatafield></qtimetadata></itemmetadata><presentation>"
        f'<material><mattext texttype="text/html">{escape(text)}</mattext></material></presentation>'
        f"{rest}</item>"
    )


def quiz(content):
    return f'<questestinterop><assessment ident="q" title="Trees">{content}</assessment></questestinterop>'


def group(rule, content=""):
    return (
        f"<section><selection_ordering><selection>{rule}</selection></selection_ordering>{content}</section>"
    )


def test_a_canvas_course_gives_each_question_once_with_its_images_and_group_points():
    essay = item("essay_question", '<img src="%24IMS-CC-FILEBASE%24/Quiz%20Files/a.png?canvas_download=1">')
    worth_three = group(
        "<selection_extension><points_per_item>3</points_per_item></selection_extension>", essay
    )
    export = {
        "imsmanifest.xml": "<manifest/>",
        "q/assessment_qti.xml": quiz(item("cc.essay.v0p1", label="cc_profile")),
        "non_cc_assessments/q.xml.qti": quiz(worth_three),
        "web_resources/Quiz Files/a.png": PNG,
        "web_resources/notes.txt": "Not a bank {T}",
    }
    question = only(zipped(export))
    assert (question.spec.points, question.header.topic) == (3, "Trees")
    assert question.spec.prompt.startswith("![](data:image/png;base64,iVBOR")


def test_canvas_questions_that_are_missing_or_cannot_be_marked_are_named():
    content = (
        item("file_upload_question") + item("hot_spot_question") + group("<sourcebank_ref>b</sourcebank_ref>")
    )
    for skipped, why in zip(
        run(quiz(content)).skipped, ["a file", "hot_spot", "not in this file"], strict=True
    ):
        assert why in skipped.reason


def test_an_open_end_of_a_canvas_range_is_wrong():
    rule = "<conditionvar><vargt>1.5</vargt><varlte>2.5</varlte></conditionvar><setvar>100</setvar>"
    question = only(
        quiz(
            item(
                "numerical_question",
                rest=f"<resprocessing><respcondition>{rule}</respcondition></resprocessing>",
            )
        )
    )
    assert question.scores(1.5, 1.51, 2.5) == [0, 1, 1]


def test_a_canvas_formula_gives_each_student_one_of_its_sets():
    sets = "".join(f'<var_set><var name="n">{n}</var><answer>{2 * n}</answer></var_set>' for n in (5, 50))
    rest = f"<calculated><answer_tolerance>10%</answer_tolerance><var_sets>{sets}</var_sets></calculated>"
    parameters = only(quiz(item("calculated_question", r"Double \([n]\).", rest))).spec.parameters
    made = [generate(default_rng(seed), **parameters) for seed in range(8)]
    assert {(each.prompt, each.answer, each.tolerance) for each in made} == {
        ("Double $5$.", 10, 1.00005),
        ("Double $50$.", 100, 10.00005),
    }
    assert not [each for each in made if re.search(r"\d", precision(each))]
