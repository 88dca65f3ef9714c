import pytest

from exercises.definitions import Definition, Header
from exercises.grading import make_variants
from exercises.kinds.questions import QUESTION_KINDS
from exercises.models import Variant, Version
from exercises.rebuilding import Changed, rebuilt

pytestmark = pytest.mark.django_db


def options(right, *texts):
    return {"options": [{"text": text, "correct": text in right} for text in texts]}


def pairs(*texts):
    return {"pairs": [{"left": left, "right": right} for left, right in texts]}


def carried(kind, old, new, seed, **choices):
    """The variant that a student had, and what it becomes."""
    was, now = (Definition(slug="q", header=Header(kind=kind, title="Q"), body=body) for body in (old, new))
    [question] = make_variants(was, [seed])
    variant = Variant(version_id=Version.keep(was), seed=seed, content=question.model_dump_json())
    return question, rebuilt(variant, Version.keep(now), None, **choices)


@pytest.mark.parametrize(
    ("kind", "old", "new", "typed"),
    [
        ("choice", options("p", *"pqrs"), options("r", *"rspq"), ["r"]),
        ("choices", options("pq", *"pqrs"), options("qs", *"sqrp"), ["q; s"]),
        ("ordering", {"items": list("pqrs")}, {"items": list("qpsr")}, ["q; p; s; r"]),
        (
            "parts",
            {"parts": [{"kind": "choice", **options("p", *"pqr")}, {"kind": "number", "answer": 1}]},
            {"parts": [{"kind": "choice", **options("q", *"qrp")}, {"kind": "number", "answer": 2}]},
            ["q", "2"],
        ),
        (
            "blanks",
            {"text": "Pick [[x]].", "blanks": {"x": {"kind": "choice", **options("p", *"pqr")}}},
            {"text": "Pick [[x]].", "blanks": {"x": {"kind": "choice", **options("r", *"rqp")}}},
            ["r"],
        ),
    ],
)
def test_a_saved_answer_means_the_same_under_the_mended_key(kind, old, new, typed):
    marker = QUESTION_KINDS[kind]
    for seed in range(8):
        seen, mended = carried(kind, old, new, seed)
        saved = marker.typed(seen, typed)
        assert marker.mark_leniently(seen, saved).score < 1
        assert marker.mark_leniently(mended, saved).score == 1


def test_matches_keep_their_places():
    for seed in range(8):
        seen, mended = carried("matching", pairs("px", "qy", "rz"), pairs("rz", "py", "qx"), seed)
        wanted = [{"p": "y", "q": "x", "r": "z"}[pair.left] for pair in seen.pairs]
        marker = QUESTION_KINDS["matching"]
        assert marker.mark_leniently(mended, marker.typed(seen, wanted)).score == 1


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("choice", options("p", *"pq"), options("p", *"pqr")),
        ("choice", options("p", "p", "0.44"), options("p", "p", "0.45")),
        ("choice", options("p", *"pqr"), options("p", *"qps")),
        ("number", {"prompt": "Half of 4?", "answer": 2}, {"prompt": "Half of 6?", "answer": 3}),
        ("ordering", {"items": list("pq")}, {"items": list("pr")}),
        ("matching", pairs("px", "qy"), pairs("px", "qz")),
    ],
)
def test_another_question_is_refused_even_when_called_a_rewording(kind, old, new):
    for seed in range(4):
        with pytest.raises(Changed):
            carried(kind, old, new, seed, reworded=True)


def test_a_respelt_option_is_known_by_its_place_only_when_vouched_for():
    old, new = options(["Gini"], "Gini", "Entorpy"), options(["Entropy"], "Gini", "Entropy")
    with pytest.raises(Changed, match="wording"):
        carried("choice", old, new, 1)
    seen, mended = carried("choice", old, new, 1, reworded=True)
    assert [each.text == "Entorpy" for each in seen.options] == [each.correct for each in mended.options]
