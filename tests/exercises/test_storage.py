"""Files are stored once and compressed, and only those that nothing needs are freed."""

import json
import random
from datetime import timedelta

import pytest
from django.db.models import Sum
from django.db.models.functions import Length
from hypothesis import given
from hypothesis import strategies as st

from courses.authoring import drafts
from courses.models import Exercise, Revision
from courses.people.erasure import erase_person
from exercises import pieces, storage
from exercises.caching import SizedCache
from exercises.models import Blob, Piece
from tests.courses.example import GINI, SOLUTION, edited


def stored_bytes():
    return sum(
        model.objects.aggregate(size=Sum(Length(column), default=0))["size"]
        for model, column in ((Blob, "content"), (Piece, "compressed"))
    )


def table(rows):
    rng = random.Random(0)
    return [f"{row},{rng.random():.6f},{rng.random():.6f},well\n" for row in range(rows)]


def notebook(size):
    output = {"output_type": "display_data", "data": {"image/png": random.Random(1).randbytes(size).hex()}}
    return json.dumps({"cells": [{"cell_type": "code", "source": GINI, "outputs": [output]}]})


def free_everything_unused():
    storage.free_unused(grace=timedelta(0))


@given(st.lists(st.tuples(st.binary(max_size=40) | st.just(b"\n"), st.integers(1, 20_000)), max_size=5))
def test_pieces_add_up_to_the_file(parts):
    content = b"".join(part * times for part, times in parts)
    cut = list(pieces.pieces_of(content))
    assert b"".join(cut) == content
    assert all(0 < len(piece) <= pieces.MOST_BYTES for piece in cut)


def test_a_mended_table_shares_its_other_pieces(db):
    rows, start = table(100_000), stored_bytes()
    first = "".join(rows).encode()
    Blob.keep(first)
    whole = stored_bytes() - start
    rows[5] = rows[5].replace("well", "ill")
    mended = "".join(rows).encode()
    assert Blob.read(Blob.keep(mended)) == mended
    assert whole < len(first) / 2
    assert stored_bytes() - start - whole < whole / 8


@pytest.mark.thorough
def test_the_same_notebook_is_stored_once_and_goes_with_its_last_sender(student, classmate, graded, at):
    at("2099-01-20 10:00")
    start, content = stored_bytes(), notebook(100_000)
    graded(student, "trees/gini-function", content, "hw.ipynb")
    once = stored_bytes()
    result = graded(classmate, "trees/gini-function", content, "hw.ipynb")
    assert (result["score"], stored_bytes()) == (8, once)
    erase_person(student.user)
    free_everything_unused()
    assert classmate.client.get(f"/submissions/{result['id']}/file").content == content.encode()
    erase_person(classmate.user)
    assert stored_bytes() == start < once


def test_a_file_is_freed_only_after_two_searches_and_not_if_stored_again(db):
    key = Blob.keep(bytes(1 << 20))
    storage.free_unused()
    assert Blob.objects.get(pk=key).unused_since
    assert Blob.objects.get(pk=Blob.keep(bytes(1 << 20))).unused_since is None
    free_everything_unused()
    assert not Blob.objects.filter(pk=key).exists()


@pytest.mark.thorough
@pytest.mark.parametrize("is_submitted", [False, True])
def test_an_old_split_stays_while_a_submission_needs_it(
    student, instructor, publish, drain, at, is_submitted
):
    at("2099-01-20 10:00")
    old = Exercise.objects.get(slug="irises").definition
    number = is_submitted and student.send("own-pace/irises", SOLUTION).json()["id"]
    drafts.save(instructor.member, {"notes.txt": b"Only in the draft."}, "Add notes")
    publish(edited("exercises/irises/exercise.yaml", "sklearn: iris", "sklearn: wine"))
    free_everything_unused()
    assert Blob.objects.filter(pk__in=[old.dataset, *old.downloads.values()]).count() == 2 * is_submitted
    needed = {key for revision in Revision.objects.all() for key in revision.manifest.values()}
    needed |= {Exercise.objects.get(slug="irises").definition.dataset}
    assert Blob.objects.filter(pk__in=needed).count() == len(needed)
    assert drafts.draft_folder(instructor.course).read("notes.txt") == b"Only in the draft."
    drain()
    assert not number or student.result(number)["verdict"] == "graded"


def test_a_cache_keeps_within_its_bytes_but_always_the_last_value():
    loaded = []
    cache = SizedCache(lambda key: (loaded.append(key) or key.upper(), len(key)), lambda: 5)
    assert [cache(key) for key in ("aa", "bb", "aa", "cc", "aa", "bb")] == [
        "AA",
        "BB",
        "AA",
        "CC",
        "AA",
        "BB",
    ]
    assert (loaded, cache.size) == (["aa", "bb", "cc", "bb"], 4)
    assert (cache("too long"), cache("too long"), cache.size, len(loaded)) == ("TOO LONG", "TOO LONG", 8, 5)
