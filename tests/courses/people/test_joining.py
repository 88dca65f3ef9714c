from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.courses.people.sign_in import PEOPLE


def test_a_newcomer_signs_up_and_joins_with_a_code_typed_any_way(course):
    client = Client()
    assert client.get("/courses/example/").url.startswith("/accounts/login/")
    client.post(
        "/accounts/signup/", {"name": "Test Newcomer", "username": "New", "password1": "plum-tree-71"}
    )
    assert client.get("/courses/example/").status_code == 404
    assert b"No course has that code" in client.post("/join/", {"code": "WRONG"}, follow=True).content
    typed = f" {course.join_code[:5]}-{course.join_code[5:]}".lower()
    assert b"Example course" in client.post("/join/", {"code": typed}, follow=True).content
    assert course.members.get().role == "student"


def test_only_an_instructor_sets_roles_and_the_last_one_stays(instructor, assistant, student):
    def promote(by, whom, role):
        return by.client.post(f"/courses/example/people/{whom.member.pk}/role/", {"role": role}).status_code

    assert [promote(by, student, "assistant") for by in (student, assistant, instructor)] == [404, 404, 302]
    assert promote(instructor, instructor, "student") == 403


def test_tokens_are_named_shown_once_and_revoked_singly(student, classmate):
    def make(name):
        return student.client.post("/account/", {"tokens": "new", "token_name": name})

    def works(token):
        response = Client(headers={"Authorization": f"Bearer {token}"}).get(
            f"/api{student.url('trees')[:-1]}"
        )
        return response.status_code == 200

    laptop, colab = (make(name).context["token"] for name in ("My <laptop>", "Colab"))
    page = student.page("/account/")
    assert laptop not in page and "My &lt;laptop&gt;" in page
    revoking = {"token": student.user.tokens.get(name="Colab").digest}
    classmate.client.post("/account/tokens/revoke/", revoking)
    assert works(laptop) and works(colab)
    student.client.post("/account/tokens/revoke/", revoking)
    assert works(laptop) and not works(colab)
    assert make("x" * 61).status_code == 400


def test_a_renewed_or_closed_code_lets_nobody_in(course, instructor, outsider, student):
    def joins(person, code):
        return person.client.post("/join/", {"code": code}).url == "/courses/example/"

    old = course.join_code
    instructor.client.post(f"{PEOPLE}code/")
    instructor.client.post(f"{PEOPLE}code/", {"close": ""})
    course.refresh_from_db()
    assert [joins(outsider, old), joins(outsider, course.join_code)] == [False, False]
    assert joins(student, course.join_code)
    instructor.client.post(f"{PEOPLE}code/")
    course.refresh_from_db()
    assert joins(outsider, course.join_code)


def test_dropping_shuts_the_course_and_keeps_the_work(course, instructor, student):
    work = student.work("trees/gini-by-hand")
    instructor.client.post(f"{PEOPLE}{student.member.pk}/drop/")
    student.client.post("/join/", {"code": course.join_code})
    assert student.client.get("/courses/example/").status_code == 404
    assert [each.user for each in instructor.client.get(f"{PEOPLE}?show=dropped").context["page"]] == [
        student.user
    ]
    instructor.client.post(f"{PEOPLE}{student.member.pk}/restore/")
    assert student.work("trees/gini-by-hand") == work
    assert instructor.client.post(f"{PEOPLE}{instructor.member.pk}/drop/").status_code == 403


def test_assistants_only_look_and_other_courses_see_nothing(assistant, student, colleague):
    one = f"{student.member.pk}/"
    assert f"/insight/students/{one}" in assistant.page(PEOPLE)
    changes = ["code/", "links/", "add/", "import/", "import/confirm/"]
    changes += [one + action for action in ("", "role/", "section/", "unlist/", "drop/", "restore/", "link/")]
    for person in (assistant, student, colleague):
        assert {person.client.post(PEOPLE + path).status_code for path in changes} == {404}
    assert colleague.client.post(f"/courses/other/people/{one}link/").status_code == 404


def test_the_list_is_searched_and_filtered_by_section(instructor, import_roster):
    import_roster(
        'username,name,student id,groups\na,Élan Test,0071,"Lab A, Lab B"\nb,Other Test,0082,Lab B\nc,C,,Lab'
    )

    def found(**query):
        return [each.user.username for each in instructor.client.get(PEOPLE, query).context["page"]]

    assert found(q="test, élan") == found(q="0071") == found(section="Lab A") == ["a"]
    assert (sorted(found(section="Lab B")), found(section="Lab"), found(q="%")) == (["a", "b"], ["c"], [])


def test_more_members_cost_the_list_no_more_queries_or_rows(instructor, import_roster):
    def cost(size):
        import_roster("username\n" + "\n".join(f"u{number}" for number in range(size)))
        with CaptureQueriesContext(connection) as queries:
            rows = instructor.page(PEOPLE).count("<li>")
        return len(queries), rows

    assert cost(60) == cost(200)
