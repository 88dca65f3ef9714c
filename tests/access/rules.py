"""Who may ask for what. Every route needs a row, and `{names}` are the things of `world.py`."""

import re
from typing import NamedTuple

NOBODY = frozenset()
STRANGER, OWNER, CLASSMATE = NOBODY | {"stranger"}, NOBODY | {"owner"}, NOBODY | {"classmate"}
INSTRUCTOR, ADMINISTRATOR = NOBODY | {"instructor"}, NOBODY | {"administrator"}
GUEST = NOBODY | {"guest"}
STAFF = INSTRUCTOR | {"assistant"}
CLASS = STAFF | OWNER | CLASSMATE
ENTRANTS = CLASS | GUEST
DROPPED = {"dropped", "dropped-assistant"}
SIGNED_IN = ENTRANTS | ADMINISTRATOR | DROPPED | {"other-student", "other-instructor"}
ANYONE = SIGNED_IN | STRANGER
# The `{names}` that are no student's, with every one that ends in `_item`. See `Rule.for_another_section`.
NO_STUDENTS = {"course", "edit", "data_edit", "sign_in_link"}


class Rule(NamedTuple):
    """Who may use each method of a path. None: not offered. `form` is the body that makes a request act."""

    path: str
    get: frozenset | None = None
    post: frozenset | None = None
    form: str = ""
    put: frozenset | None = None

    @property
    def methods(self):
        offered = {"GET": self.get, "POST": self.post, "PUT": self.put}
        return {method: who for method, who in offered.items() if who is not None}

    def for_another_section(self, method):
        """Whether an assistant of another section may: as any assistant, unless it names a student's."""
        return "assistant" in self.methods[method] and not _names_a_students(self.path)

    @property
    def acts_on_a_student(self):
        return self.post == STAFF and (_names_a_students(self.form) or "=owner" in self.form)

    def filled(self, things):
        return self._replace(path=self.path.format(**things), form=self.form.format(**things))


def _names_a_students(text):
    return any(
        name not in NO_STUDENTS and not name.endswith("_item") for name in re.findall(r"\{(\w+)\}", text)
    )


def under(prefix, *rules):
    return [rule._replace(path=prefix + rule.path) for rule in rules]


RULES = [
    Rule("/", SIGNED_IN),
    Rule("/health", ANYONE),
    Rule("/foldwise_client.py", ANYONE),
    Rule("/join/", post=SIGNED_IN, form="code=WRONG"),
    Rule("/account/", SIGNED_IN, SIGNED_IN, "tokens=new"),
    Rule("/account/tokens/revoke/", post=SIGNED_IN, form="token=none"),
    Rule("/account/data/", post=SIGNED_IN),
    Rule("/new-course/", ADMINISTRATOR, ADMINISTRATOR, "title=New&origin=empty"),
    Rule("{sign_in_link}", ANYONE, ANYONE),
    Rule("/start/a-wrong-code/", NOBODY, NOBODY),
    # The key is right, but the site has its administrator by now.
    Rule("{setup_link}", NOBODY, NOBODY, "username=second&name=Second&password=a-long-enough-password"),
    # Anyone may ask, and is answered about their own work alone.
    Rule("/essay-preview/", post=SIGNED_IN, form="text=Words"),
    Rule("/drafts/", post=SIGNED_IN, form='{{"{code_work}": {{}}}}'),
    Rule("/runs/{run}/", OWNER),
    Rule("/runs/{run}/cancel/", post=OWNER),
    Rule("/competitions/{course}/cup/", ANYONE),
    Rule("/competitions/{course}/cup/enter/", SIGNED_IN, SIGNED_IN - DROPPED),
    Rule("/competitions/{course}/old-cup/", NOBODY),
    Rule("/competitions/{course}/old-cup/enter/", NOBODY, NOBODY),
    # An LMS's signature opens these, and no account does. tests/courses/lti/ has an LMS.
    *under(
        "/lti/",
        Rule("keys/", ANYONE),
        Rule("canvas.json", ANYONE),
        Rule("login/?iss=unknown&login_hint=a", NOBODY, NOBODY, "iss=unknown&login_hint=a"),
        Rule("launch/", post=NOBODY, form="state=wrong&id_token=wrong"),
        Rule("launches/a-wrong-key/", NOBODY, NOBODY),
        Rule("launches/a-wrong-key/pick/", post=NOBODY),
        Rule("register/a-wrong-key/", NOBODY, NOBODY),
    ),
    *under(
        "/submissions/",
        Rule("{submission}/", OWNER | STAFF),
        Rule("{submission}/cancel/", post=OWNER),
        Rule("{submission}/file", OWNER | STAFF),
        Rule("{upload}/", OWNER | STAFF),
        Rule("{upload}/pictures/{picture}", OWNER | STAFF),
        Rule("{other_submission}/pictures/{picture}", NOBODY),
        Rule("{entry}/file", OWNER | STAFF),
        Rule("{guest_entry}/", GUEST | STAFF),
        Rule("{dropped_submission}/", STAFF),
    ),
    *under(
        "/work/",
        Rule("{round}/", OWNER),
        Rule("{round}/files/a.txt", OWNER),
        Rule("{round}/files.zip", OWNER),
        Rule("{round}/again/", post=OWNER),
        Rule("{round}/card/", OWNER),
        Rule("{round}/answer/", post=OWNER, form="answer=1"),
        Rule("{round}/reveal/", post=OWNER),
        Rule("{code_work}/send/", post=OWNER, form="source=pass&_nonce=page"),
        Rule("{model_work}/pick/{model}/", post=OWNER),
        Rule("{model_work}/pick/{other_submission}/", post=NOBODY),
        Rule("{model_work}/history/", get=OWNER),
        Rule("{model_work}/open/", post=OWNER),
        Rule("{dropped_work}/send/", post=NOBODY, form="source=pass"),
        Rule("{exam_code}/run/", post=OWNER, form="source=pass"),
        Rule("{code_work}/run/", post=NOBODY, form="source=pass"),
        Rule("{exam_code}/send/", post=NOBODY, form="source=pass"),
        Rule("{exam_code}/history/", NOBODY),
        Rule("{exam_work}/card/", NOBODY),
        Rule("{exam_work}/reveal/", post=NOBODY),
    ),
    *under(
        "/courses/{course}/",
        Rule("", CLASS),
        Rule("lessons/first/", CLASS),
        Rule("lessons/first/finish/", post=CLASS),
        Rule("images/images/dot.svg", CLASS),
        Rule("images/datasets/rows.csv", NOBODY),
        Rule("files/images/dot.svg", CLASS),
        Rule("files/datasets/rows.csv", NOBODY),
        Rule("snippets/", post=CLASS, form="source=pass"),
        Rule("search/", CLASS),
        Rule("practice/", CLASS),
        Rule("practice/next/", post=CLASS, form="topic=Sums"),
        Rule("marks/", CLASS),
        Rule("marks/midterm/", CLASS),
        Rule("marks/later/", STAFF),
        Rule("marks/homework/gini/", OWNER | CLASSMATE, OWNER | CLASSMATE, "text=Please look again"),
        Rule("marks/quiz/quizzed/", NOBODY, NOBODY),
    ),
    *under(
        "/courses/{course}/assignments/",
        Rule("homework/", CLASS),
        Rule("homework/exercises/gini/", CLASS),
        Rule("homework/exercises/irises/files/train.csv", CLASS),
        Rule("homework/exercises/gini/starter.zip", CLASS),
        Rule("homework/exercises/gini/files/solution.py", NOBODY),
        Rule("homework/exercises/report/", CLASS),
        Rule("homework/exercises/report/starter.zip", NOBODY),
        Rule("homework/exercises/bikes/", CLASS),
        Rule("homework/exercises/bikes/files/data/rides.csv", CLASS),
        Rule("homework/group/", NOBODY, NOBODY, "action=invite"),
        Rule("pairs/group/", CLASS, CLASS, "action=invite"),
        Rule("pairs/groups/", STAFF),
        Rule("pairs/groups/sheet/", STAFF, INSTRUCTOR),
        Rule("pairs/groups/{member}/", INSTRUCTOR, INSTRUCTOR, "group=Another"),
        Rule("viva/", CLASS),
        Rule("viva/marks/", STAFF, STAFF, "mark-{member}=7"),
        Rule("homework/marks/", NOBODY, NOBODY),
        Rule("later/", STAFF),
        Rule("later/exercises/unopened/", STAFF),
        Rule("midterm/", CLASS),
        Rule("midterm/exercises/examined/", NOBODY),
        Rule("midterm/start/", post=CLASS, form="access_code=wrong"),
        # Only the owner has started this exam.
        Rule("midterm/clock/", OWNER),
        Rule("midterm/hand-in/", post=CLASS),
        Rule("midterm/try-again/", post=STAFF),
        Rule("midterm/release/", post=INSTRUCTOR),
        Rule("midterm/room/", STAFF, STAFF, "students=owner"),
        Rule("quiz/", CLASS),
        Rule("quiz/late-answers/", STAFF, STAFF, "accept={late_answer}"),
        Rule("cup/", ENTRANTS),
        Rule("cup/exercises/screen/", ENTRANTS),
        Rule("cup/exercises/screen/files/predict.csv", ENTRANTS),
        Rule("cup/team/", ENTRANTS, ENTRANTS, "action=rename&name=Renamed"),
        Rule("cup/finals/", post=ENTRANTS, form="add={entry}"),
        Rule("cup/host/", STAFF),
        Rule("cup/host/act/", post=INSTRUCTOR, form="action=disqualify&team={team}&reason=Why"),
        Rule("cup/host/export/everything.zip", STAFF),
        Rule("cup/host/export/labels.csv", NOBODY),
        Rule("old-cup/", CLASS),
        Rule("old-cup/host/export/labels.csv", INSTRUCTOR),
    ),
    *under(
        "/courses/{course}/people/",
        Rule("", STAFF),
        Rule("code/", post=INSTRUCTOR),
        Rule("links/", post=INSTRUCTOR),
        Rule("add/", INSTRUCTOR, INSTRUCTOR, "username=newcomer&role=student"),
        Rule("import/", INSTRUCTOR, INSTRUCTOR),
        Rule("import/confirm/", post=INSTRUCTOR),
        Rule("{member}/", INSTRUCTOR),
        Rule("{member}/role/", post=INSTRUCTOR, form="role=instructor"),
        Rule("{member}/section/", post=INSTRUCTOR, form="section=B"),
        Rule("{member}/unlist/", post=INSTRUCTOR),
        Rule("{member}/drop/", post=INSTRUCTOR),
        Rule("{dropped_member}/restore/", post=INSTRUCTOR),
        Rule("{member}/link/", post=INSTRUCTOR),
    ),
    *under(
        "/courses/{course}/gradebook/",
        Rule("", STAFF),
        Rule("export/", STAFF),
        Rule("lms/", STAFF),
        Rule("lms/send/", post=INSTRUCTOR),
        Rule("lms/roster/", post=INSTRUCTOR),
        Rule("lms/roster/review/", post=INSTRUCTOR),
        Rule("lms/unlink/", post=INSTRUCTOR),
        Rule("export.csv", STAFF),
        Rule("record/", STAFF),
        Rule("students/{member}/", STAFF),
        Rule("students/{member}/homework/", STAFF, INSTRUCTOR, "points=1&reason=Why"),
        Rule("time/", STAFF, STAFF, "students=owner&percent=25"),
        Rule("time/midterm/", STAFF, STAFF, "students=owner&minutes=60"),
        Rule("time/midterm/withdraw/{member}/", post=STAFF),
        Rule("marking/", STAFF),
        Rule("marking/requests/", STAFF),
        Rule("marking/assignments/homework/", STAFF),
        Rule("marking/assignments/homework/share/", post=INSTRUCTOR, form="question={essay_item}:"),
        Rule("marking/assignments/homework/release/", post=INSTRUCTOR),
        Rule("marking/items/{essay_item}/", STAFF),
        Rule("marking/items/{essay_item}/next/", STAFF),
        Rule("marking/items/{essay_item}/blanks/", post=STAFF),
        Rule("marking/items/{essay_item}/rubric/", STAFF, STAFF, "new_text=Vague&new_points=-1"),
        Rule("marking/items/{code_item}/gather/", post=STAFF),
        Rule("marking/answers/{written}/", STAFF, STAFF, "points=1&seen=None"),
        Rule("marking/answers/{essay}/", STAFF, STAFF, "points=1&seen=earlier"),
        Rule("marking/students/{member}/homework/gini/", STAFF, STAFF),
        Rule("flags/", STAFF, STAFF),
        Rule("flags/{flag}/", post=STAFF),
        Rule("flags/zero/{model_work}/", post=INSTRUCTOR, form="reason=Why"),
        Rule("regrades/", STAFF),
        Rule("regrades/preview/", post=INSTRUCTOR, form="item={code_item}"),
        Rule("regrades/{regrade}/", INSTRUCTOR, INSTRUCTOR, "reason=Why"),
        Rule("regrades/{regrade}/discard/", post=INSTRUCTOR),
        Rule("regrades/rerun/{failure}/", post=STAFF),
    ),
    *under(
        "/courses/{course}/insight/",
        Rule("", STAFF),
        Rule("assignments/midterm/", STAFF),
        Rule("assignments/homework/exercises/", STAFF),
        Rule("assignments/homework/exercises/irises/", STAFF),
        Rule("assignments/homework/exercises/gini/similarity/", STAFF),
        Rule("assignments/homework/exercises/gini/similarity/compare/", post=STAFF),
        Rule("assignments/homework/exercises/gini/similarity/{submission}/{other_submission}/", STAFF),
        Rule("students/{member}/", STAFF),
        Rule("students/{member}/exams/midterm/", STAFF),
        Rule("students/{member}/exams/quiz/", STAFF),
        Rule("students/{member}/work/{code_work}/", STAFF),
    ),
    *under(
        "/courses/{course}/edit/",
        Rule("", STAFF),
        Rule("import/", STAFF, STAFF),
        Rule("add/", post=STAFF, form="kind=number&title=New"),
        Rule("add-ticked/", post=STAFF, form="exercise=gini"),
        Rule("arrange/", post=STAFF, form="action=hide+lessons+first"),
        Rule("settings/", STAFF, STAFF),
        Rule("new/exam/", STAFF, STAFF),
        Rule("assignments/midterm/", STAFF, STAFF),
        Rule("exercises/gini/", STAFF, STAFF),
        Rule("exercises/examined/card/", STAFF, STAFF, "_reveal=1"),
        Rule("exercises/gini/try/", STAFF, STAFF, "source=pass"),
        Rule("exercises/irises/try/", INSTRUCTOR, INSTRUCTOR, "source=pass"),
        Rule("exercises/irises/try/files/train.csv", INSTRUCTOR),
        Rule("exercises/irises/try/starter.zip", INSTRUCTOR),
        Rule("exercises/bikes/try/", STAFF, STAFF),
        Rule("exercises/bikes/card/", STAFF, STAFF),
        Rule("exercises/gini/cases/", STAFF),
        Rule("exercises/gini/upload/", post=INSTRUCTOR, form="file=text"),
        Rule("notebook/", INSTRUCTOR, INSTRUCTOR),
        Rule("notebook/{notebook_import}/", INSTRUCTOR),
        Rule("tries/{try}/", INSTRUCTOR),
        Rule("lessons/first/", STAFF, STAFF),
        Rule("lessons/first/as-typed/", post=STAFF, form="text:lessons/first.md=%23+Typed"),
        Rule("previews/first/", STAFF),
        Rule("snippets/", post=STAFF, form="source=pass"),
        Rule("images/images/dot.svg", STAFF),
        Rule("images/datasets/rows.csv", NOBODY),
        Rule("upload-image/", post=STAFF),
        Rule("generators/", STAFF),
        Rule("generators/trees.impurity/", STAFF, STAFF, "title=New"),
        Rule("generators/trees.impurity/card/", STAFF, STAFF),
        Rule("files/", STAFF),
        Rule("files/exercises/gini/solution.py", STAFF, STAFF, "text:exercises/gini/solution.py=pass"),
        Rule("files/datasets/rows.csv?download", INSTRUCTOR),
        Rule("files/exercises/../datasets/rows.csv?download", NOBODY),
        Rule("upload/", post=INSTRUCTOR),
        Rule("zip/", INSTRUCTOR, INSTRUCTOR),
        Rule("history/", STAFF),
        Rule("history/{edit}/", STAFF, STAFF),
        Rule("history/{data_edit}/?file=datasets/rows.csv", STAFF, INSTRUCTOR),
        Rule("publish/", STAFF, STAFF),
        Rule("publish/{publication}/", INSTRUCTOR, INSTRUCTOR),
        Rule("wizard/", INSTRUCTOR, INSTRUCTOR),
        Rule("wizard/{wizard}/", INSTRUCTOR),
        Rule("wizard/{wizard}/columns/", INSTRUCTOR, INSTRUCTOR),
        Rule("wizard/{wizard}/task/", INSTRUCTOR, INSTRUCTOR),
        Rule("wizard/{wizard}/goals/", INSTRUCTOR, INSTRUCTOR),
        Rule("wizard/{wizard}/drop/", post=INSTRUCTOR, form="column=age"),
        Rule("wizard/{wizard}/discard/", post=INSTRUCTOR),
    ),
    *under(
        "/site/",
        Rule("", ADMINISTRATOR),
        Rule("courses/{course}/links/", post=ADMINISTRATOR),
        Rule("people/", post=ADMINISTRATOR, form="username=newcomer"),
        Rule("people/{person}/", ADMINISTRATOR),
        Rule("people/{person}/edit/", post=ADMINISTRATOR, form="username=owner&name=Renamed"),
        Rule("people/{person}/merge/", post=ADMINISTRATOR, form="other=other-student"),
        Rule("people/{person}/rights/", post=ADMINISTRATOR, form="administrator=on"),
        Rule("people/{person}/teach/", post=ADMINISTRATOR, form="course={course}"),
        Rule("people/{person}/link/", post=ADMINISTRATOR),
        Rule("people/{person}/export/", post=ADMINISTRATOR),
        Rule("people/{person}/erase/", post=ADMINISTRATOR, form="username=owner"),
        Rule("lms/", ADMINISTRATOR, ADMINISTRATOR, "name=LMS"),
        Rule("lms/invite/", post=ADMINISTRATOR),
        Rule("lms/{platform}/", ADMINISTRATOR, ADMINISTRATOR, "name=LMS"),
        Rule("lms/{platform}/accept/", post=ADMINISTRATOR, form="deployment=new"),
        Rule("lms/{platform}/remove/", post=ADMINISTRATOR),
        Rule("operations/", ADMINISTRATOR),
        Rule("operations/rerun/", post=ADMINISTRATOR),
        Rule("operations/rerun/{failure}/", post=ADMINISTRATOR),
        Rule("operations/generators/{generator}/", post=ADMINISTRATOR),
    ),
    *under(
        "/api/",
        Rule("", NOBODY),
        Rule("docs", ANYONE),
        Rule("openapi.json", ANYONE),
        Rule("submissions/{submission}", OWNER | STAFF),
        Rule("runs/{run}", OWNER),
        Rule("courses/{course}/gradebook", STAFF),
        Rule("submissions/{submission}/cancel", post=OWNER),
        Rule("submissions/{exam_answer}", OWNER | STAFF),
        Rule("submissions/{guest_entry}", GUEST | STAFF),
        Rule("submissions/{dropped_submission}", STAFF),
    ),
    *under(
        "/api/courses/{course}/assignments/",
        Rule("homework", CLASS),
        Rule("later", STAFF),
        Rule("homework/exercises/irises/files/train.csv", CLASS),
        Rule("homework/exercises/gini/submissions", post=CLASS, form="file=pass"),
        Rule("homework/exercises/gini/runs", post=CLASS, form="file=pass"),
        Rule("homework/exercises/gini/starter.zip", CLASS),
        Rule("cup/exercises/screen/submissions", post=ENTRANTS, form="file=pass"),
        Rule("cup/leaderboard", ENTRANTS),
        Rule("old-cup/leaderboard", CLASS),
        Rule("cup/open-leaderboard", ANYONE),
        Rule("old-cup/open-leaderboard", NOBODY),
        Rule("cup/team", ENTRANTS),
        Rule("cup/finals", put=ENTRANTS, form='{{"entries": []}}'),
    ),
    *under(
        "/accounts/",
        Rule("login/", ANYONE, ANYONE),
        Rule("logout/", ANYONE, ANYONE),
        Rule("signup/", ANYONE, ANYONE),
        Rule("inactive/", ANYONE),
        Rule("login/code/confirm/", ANYONE, ANYONE),
        Rule("reauthenticate/", SIGNED_IN, SIGNED_IN),
        Rule("reauthenticate/code/", SIGNED_IN, SIGNED_IN),
        Rule("reauthenticate/code/confirm/", SIGNED_IN, SIGNED_IN),
        Rule("email/", SIGNED_IN, SIGNED_IN),
        Rule("confirm-email/", ANYONE),
        Rule("confirm-email/a-wrong-key/", ANYONE, NOBODY),
        Rule("password/change/", SIGNED_IN, SIGNED_IN),
        Rule("password/set/", SIGNED_IN, SIGNED_IN),
        Rule("password/reset/", ANYONE, ANYONE),
        Rule("password/reset/done/", ANYONE),
        Rule("password/reset/key/1-wrong/", ANYONE, ANYONE),
        Rule("password/reset/key/done/", ANYONE),
        Rule("3rdparty/", SIGNED_IN, SIGNED_IN),
        Rule("3rdparty/signup/", ANYONE, ANYONE),
        Rule("3rdparty/login/cancelled/", ANYONE),
        # allauth answers everyone with a 401 here.
        Rule("3rdparty/login/error/", NOBODY),
        # allauth's old addresses, which only redirect.
        Rule("social/connections/", SIGNED_IN),
        Rule("social/signup/", SIGNED_IN),
        Rule("social/login/cancelled/", SIGNED_IN),
        Rule("social/login/error/", SIGNED_IN),
        # This site has no campus provider. tests/courses/people/test_campus.py has one.
        Rule("oidc/campus/login/", NOBODY, NOBODY),
        Rule("oidc/another/login/", NOBODY, NOBODY),
        Rule("oidc/campus/login/callback/", NOBODY),
        Rule("oidc/another/login/callback/", NOBODY),
        Rule("oidc/campus/logout/", post=NOBODY),
        Rule("oidc/campus/logout/callback/", ANYONE),
        Rule("oidc/campus/logout/backchannel/", ANYONE, ANYONE),
    ),
]

# Each is planted in one place by `world.py`. Exactly these people ever see it.
SECRETS = {
    "cell-of-a-hidden-row": INSTRUCTOR,
    "cell-of-a-wizard-upload": INSTRUCTOR,
    "text-of-a-solution": STAFF,
    "70139127": STAFF,  # The argument of a hidden case.
    "key-of-the-exam": STAFF,
    # The quiz's mark is out, but its answers are never shown.
    "feedback-on-the-quiz": STAFF,
    "code-for-the-exam": STAFF,
    "prompt-not-yet-open": STAFF,
    "words-not-yet-published": STAFF,
    "prompt-of-the-exam": STAFF | OWNER,
    "words-of-a-lesson": CLASS,
    # The administrator can export anyone's data for them.
    "code-of-the-owner": STAFF | OWNER | ADMINISTRATOR,
    "draft-of-the-owner": STAFF | OWNER | ADMINISTRATOR,
    "name-of-the-owner": STAFF | OWNER | ADMINISTRATOR,
}
