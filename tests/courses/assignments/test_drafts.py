import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses.assignments import drafts
from courses.assignments.drafts import FieldChange, merge, values_of
from tests.courses.authoring.pages import HOME, Tab

LESSON = f"{HOME}lessons/mixing/"


def sync(person, draft, **changes):
    response = person.client.post("/drafts/", {str(draft): changes}, "application/json")
    return response.json()["works"].get(str(draft)) if response.status_code == 200 else response.status_code


@given(st.lists(st.integers(1, 9), min_size=1), st.floats(0, 2e9))
def test_one_page_s_newest_change_wins_in_any_order_of_arrival_by_any_clock(counts, clock):
    draft = {"source": ["before", "other:4"]}
    for count in counts:
        assert not merge(
            draft, {"source": FieldChange(f"v{count}", clock - count, f"page:{count}", ("other:4",))}
        )
    assert values_of(draft) == {"source": f"v{max(counts)}"}


@pytest.mark.parametrize(
    ("after", "conflicts"),
    [((), ["a"]), (("phone:1",), ["a"]), (("tablet:9",), ["a"]), (("phone:2",), []), (("phone:3",), [])],
)
def test_a_change_replaces_only_what_it_was_typed_on_top_of(after, conflicts):
    draft = {"a": ["phone's", "phone:2"]}
    changes = {name: FieldChange("laptop's", 0, "laptop:1", after) for name in "ab"}
    assert merge(draft, changes) == conflicts
    assert values_of(draft) == {"a": "phone's" if conflicts else "laptop's", "b": "laptop's"}


def test_a_draft_stamped_with_a_time_by_an_earlier_release_can_be_changed(student):
    work = student.work("trees/gini-function")
    student.member.works.update(draft={"source": ["old", 1798905445.25]})
    seen = sync(student, work.pk)["revisions"]["source"]
    assert seen in student.page("trees/gini-function")
    assert sync(student, work.pk, source=["new", 0, "page:1", [seen]])["fields"] == {"source": "new"}


@pytest.mark.parametrize(
    "change", [["x", 0, "page:one", []], ["x", 0, "a\0", []], ["x", 0, "a", ["b"] * 101], [1]]
)
def test_a_malformed_change_is_refused(student, change):
    assert sync(student, student.work("trees/gini-function").pk, source=change) == 400


def test_an_editor_s_draft_is_its_author_s_alone_and_ends_with_a_save(instructor, assistant):
    sync(instructor, LESSON, form=["unsaved-words", 0, "page:1", []])
    assert "unsaved-words" in instructor.page(LESSON)
    assert "unsaved-words" not in assistant.page(LESSON) + str(sync(assistant, LESSON))
    assert Tab(instructor, "lessons/mixing/").send({"text:lessons/mixing.md": ""}) == 400
    assert "unsaved-words" in instructor.page(LESSON)
    assert Tab(instructor, "lessons/mixing/").send({"text:lessons/mixing.md": "# Saved"}) == 302
    assert "unsaved-words" not in instructor.page(LESSON)


def test_drafts_of_pages_are_limited_in_number_and_size(instructor, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_PAGE_DRAFTS", 1)
    assert "at most 500,000" in sync(instructor, "/one/", form=["x" * 500_001])["refused"]
    sync(instructor, "/one/", form=["x"])
    assert "Save or discard" in sync(instructor, "/two/", form=["x"])["refused"]
    sync(instructor, "/one/", form=[""])
    assert sync(instructor, "/two/", form=["x"])["fields"] == {"form": "x"}
