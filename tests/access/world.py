"""A course with one of everything that an address can name, and a second with the same slugs."""

import json
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from courses.authoring import drafts, jobs
from courses.models import Attempt, Exercise, Member, User
from courses.models.flags import Flag
from courses.models.gradebook import Regrade
from courses.models.insight import Comparison
from courses.models.lti import Platform, ToolKey
from courses.models.marking import Answer
from courses.models.wizard import Wizard
from courses.people.administration import setup_path
from courses.people.links import replace_link
from courses.publishing.commit import publish
from exercises.models import Rendition, Submission, Version
from tests.access.requester import Requester
from tests.cast import Person, run_waiting_jobs
from tests.courses.answers import uploads
from tests.courses.competitions import example_competition
from tests.courses.example import FILES, GINI, TREE
from tests.courses.lti.platforms import pem_pair
from tests.courses.notebooks import example_notebook
from tests.courses.wizard.pages import visits

COURSE = """slug: {slug}
title: A course
lessons: [first]
assignments:
  - {{slug: homework, title: Homework, exercises: [gini, irises, why, bikes, report]}}
  - {{slug: pairs, title: Pairs, team_size: 2, exercises: [paired]}}
  - {{slug: viva, kind: external, title: Viva, points: 10}}
  - {{slug: later, title: Later, opens: 2099-01-15, exercises: [unopened]}}
  - {{slug: midterm, kind: exam, title: Midterm, due: 2099-04-01, minutes: 30,
     access_code: code-for-the-exam, exercises: [examined, coded], networks: [127.0.0.1]}}
  - {{slug: quiz, kind: exam, title: Quiz, minutes: 5, show_answers: never, exercises: [quizzed]}}
  - {{slug: cup, kind: competition, title: Cup, due: 2099-03-01, exercises: [screen],
     public: true, open_sign_up: true}}
  - {{slug: old-cup, kind: competition, title: Old cup, exercises: [screened]}}
"""
LESSON = """# First

words-of-a-lesson ![Dot](../images/dot.svg)

## Adding

| | One | Two |
|---|---|---|
| One | $1 + 1$ | `1 + 2` |

::: exercise sum
:::"""
ROWS = example_competition.ROWS.assign(
    note=example_competition.ROWS.part.where(example_competition.ROWS.part == "train", "cell-of-a-hidden-row")
)


def competition(slug, file, rows, data="positive: 1"):
    made = example_competition.files(rows, example_competition.WITHIN_REACH, data)
    return {file: made["rows.csv"]} | {
        path.replace("screen", slug): text.replace("rows.csv", file)
        for path, text in made.items()
        if "screen" in path
    }


def files(slug):
    def question(prompt, rest="answer: 2"):
        return f"kind: number\ntitle: A question\nprompt: {prompt}\n{rest}\n"

    return {
        "course.yaml": COURSE.format(slug=slug),
        "lessons/first.md": LESSON,
        "images/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "exercises/sum/exercise.yaml": question("One and one?", "answer: 2\ntopic: Sums\nfiles: [a.txt]"),
        "exercises/sum/a.txt": "One.",
        **example_notebook.files(),
        "exercises/paired/exercise.yaml": "kind: essay\ntitle: Together\nprompt: Say.",
        "exercises/unopened/exercise.yaml": question("prompt-not-yet-open"),
        **{path.replace("gini-function", "coded"): FILES[path] for path in FILES if "gini-function/" in path},
        "exercises/examined/exercise.yaml": question(
            "prompt-of-the-exam", "answer: 2\nsolution: key-of-the-exam"
        ),
        "exercises/quizzed/exercise.yaml": question(
            "Two and none?", "answer: 2\nresponses: [{value: 3, feedback: feedback-on-the-quiz}]"
        ),
        "exercises/why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.\npoints: 4",
        "exercises/report/exercise.yaml": "kind: file\ntitle: Report\nprompt: Upload it.",
        "exercises/gini/exercise.yaml": FILES["exercises/gini-function/exercise.yaml"].replace(
            "7013", "70139127"
        ),
        "exercises/gini/starter.py": "def gini(counts): ...",
        "exercises/gini/solution.py": f"# text-of-a-solution\n{GINI}",
        **{path: text for path, text in FILES.items() if "irises" in path},
        **competition("screen", "datasets/rows.csv", ROWS, "positive: 1, drop: [note]"),
        **competition("screened", "datasets/old.csv", example_competition.table(seed=1)),
    }


class World:
    """Holds `people`, by the names that the rules use, and `things`, by the names that their paths use."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.course, self.other = (
            publish(example_competition.folder(files(slug)), sandbox) for slug in ("ours", "theirs")
        )
        self.things = {"course": "ours", "setup_link": setup_path()}
        self.people = {name: Person(name, self.course) for name in ("owner", "classmate", "dropped")} | {
            "assistant": Person("assistant", self.course, "assistant"),
            "section-assistant": Person("section-assistant", self.course, "assistant"),
            "dropped-assistant": Person("dropped-assistant", self.course, "assistant"),
            "instructor": Person("instructor", self.course, "instructor"),
            "other-student": Person("other-student", self.other),
            "other-instructor": Person("other-instructor", self.other, "instructor"),
            "guest": Person("guest"),
            "administrator": Person("administrator"),
        }
        self.owner, self.instructor = self.people["owner"], self.people["instructor"]
        self._study()
        self._submit()
        self._write()
        self._add_failures()
        self._link_to_an_lms()
        Member.objects.filter(user__username__startswith="dropped").update(dropped=True)
        User.objects.filter(username="administrator").update(is_superuser=True)
        User.objects.filter(username="owner").update(name="name-of-the-owner")
        self.things |= {
            "member": self.owner.member.pk,
            "dropped_member": self.people["dropped"].member.pk,
            "person": self.owner.user.pk,
            "sign_in_link": replace_link(Person("waiting", self.course).user, self.instructor.user),
        }
        self.ask = Requester(self.people)

    def _study(self):
        owner = self.owner
        owner.page("/courses/ours/lessons/first/")
        owner.client.post(f"{owner.url('midterm')}start/", {"access_code": "code-for-the-exam"})
        essay, code = owner.work("homework/why"), owner.work("homework/gini")
        practice = owner.member.works.get(item=None)
        for work in (essay, practice):
            owner.press(f"/work/{work.pk}/answer/", answer="3")
        owner.client.post(f"{owner.url('pairs')}group/", {"action": "invite"})
        owner.client.post(f"{owner.url('quiz')}start/")
        quiz = owner.member.works.get(exercise__slug="quizzed")
        draft = {code.pk: {"source": ["# draft-of-the-owner", 1]}, quiz.pk: {"answer": ["3", 1]}}
        owner.client.post("/drafts/", json.dumps(draft), content_type="application/json")
        owner.client.post(f"{owner.url('quiz')}hand-in/")
        late = {quiz.pk: {"answer": ["2", 1]}}
        owner.client.post("/drafts/", json.dumps(late), content_type="application/json")
        owner.press(f"/work/{code.pk}/send/", source=GINI, _action="run")
        self.things |= {
            "round": practice.pk,
            "exam_work": owner.member.works.get(exercise__slug="examined").pk,
            "exam_code": owner.member.works.get(exercise__slug="coded").pk,
            "exam_answer": quiz.attempts.get().pk,
            "late_answer": quiz.late_answers.get().pk,
            "essay": essay.answers.get().pk,
            "essay_item": essay.item_id,
            "code_work": code.pk,
            "code_item": code.item_id,
            "run": Submission.objects.get(owner=owner.user.owner, mode="run").pk,
        }

    def _submit(self):
        def sent(name, exercise, content, filename="model.py"):
            return self.people[name].send(exercise, content, filename).json()["id"]

        guest, predictions = self.people["guest"], example_competition.answers(0.8).to_csv(index=False)
        guest.client.post("/competitions/ours/cup/enter/")
        guest.course = self.course
        self.things |= {
            "submission": sent("owner", "homework/gini", f"print('code-of-the-owner')\n{GINI}"),
            "other_submission": sent("classmate", "homework/gini", GINI),
            "dropped_submission": sent("dropped", "homework/gini", GINI),
            "upload": sent("owner", "homework/report", uploads.picture(), "page.png"),
            "model": sent("owner", "homework/irises", TREE.format(depth=3)),
            "failure": sent("classmate", "homework/irises", "pass"),
            "entry": sent("owner", example_competition.CUP, predictions, "entry.csv"),
            "guest_entry": sent("guest", example_competition.CUP, predictions, "entry.csv"),
            "model_work": self.owner.work("homework/irises").pk,
            "dropped_work": self.people["dropped"].work("homework/gini").pk,
            "team": self.owner.work(example_competition.CUP).seat.team_id,
        }
        handout = self.owner.client.get(f"{self.owner.url('homework/bikes')}starter.ipynb").content
        sent("owner", "homework/bikes", example_notebook.filled_in(handout), "bikes.ipynb")
        self.instructor.client.post(f"{self.owner.url('old-cup')}host/act/", {"action": "close"})
        self.people["other-instructor"].press("/courses/theirs/assignments/cup/team/", action="invite")
        # The first look after the close opens its holdout.
        self.owner.page("old-cup")

    @patch("grader.trials.measuring.MOST_TRIALS", 2)
    def _write(self):
        member, client, editor = self.instructor.member, self.instructor.client, "/courses/ours/edit/"
        for person in (self.instructor, self.people["other-instructor"]):
            drafts.draft_of(person.course)
        lesson = files("ours")["lessons/first.md"] + "\n\nwords-not-yet-published\n"
        edit = drafts.save(member, {"lessons/first.md": lesson.encode()}, "Add to the lesson")
        mended = ROWS.assign(b=ROWS.b + 1).to_csv(index=False).encode()
        data_edit = drafts.save(member, {"datasets/rows.csv": mended}, "Mend the data")
        client.post(f"{editor}exercises/gini/try/", {"source": GINI})
        self.things |= {"edit": edit.pk, "data_edit": data_edit.pk, "try": member.editor_jobs.get().pk}
        client.get(f"{editor}exercises/irises/try/")
        client.post(f"{editor}notebook/", {"file": SimpleUploadedFile("broken.ipynb", b"{")})
        self.things["notebook_import"] = member.editor_jobs.latest("pk").pk
        table = visits(100).assign(note="cell-of-a-wizard-upload").to_csv(index=False).encode()
        wizard = client.post(f"{editor}wizard/", {"file": SimpleUploadedFile("visits.csv", table)}).url
        run_waiting_jobs(self.sandbox)
        form = client.get(f"{wizard}task/").context["form"]
        client.post(f"{wizard}task/", {each.name: each.value() for each in form if each.value() is not None})
        run_waiting_jobs(self.sandbox)
        [self.things["picture"]] = Rendition.objects.get(submission=self.things["upload"]).pictures
        self.things["wizard"] = Wizard.objects.get().pk
        self.things["written"] = Answer.objects.get(question="why").pk
        # Left waiting, as the worker would take seconds over it.
        self.things["publication"] = jobs.send(member, "publish", {}, reuse=False).pk

    def _link_to_an_lms(self):
        """Link the course to an LMS that has no addresses, so that nothing is called."""
        ToolKey.objects.create(**dict(zip(("private", "public"), pem_pair("tool"), strict=True)))
        platform = Platform.objects.create(name="Test LMS", issuer="lms", unknown_deployments=["new"])
        link = platform.links.create(course=self.course, title="ML 101")
        column = link.columns.create(assignment=self.course.assignments.get(slug="homework"))
        column.marks.create(
            member=self.owner.member, earned=1, out_of=2, state="failed", problem="It said no."
        )
        self.things["platform"] = platform.pk

    def _add_failures(self):
        """Set up the failures that no page can cause on demand."""
        things, failure = self.things, self.things["failure"]
        Attempt.objects.filter(pk=failure).update(verdict="platform_error")
        Submission.objects.filter(pk=failure).update(verdict="platform_error")
        generated = Exercise.objects.get(course__slug="example", slug="exam-count")
        Version.objects.filter(pk=generated.version_id).update(fault="It failed.")
        Comparison.objects.create(item_id=things["code_item"], made_at=timezone.now()).matches.create(
            first_id=things["submission"],
            second_id=things["other_submission"],
            share=1,
            evidence=1,
            holders=2,
            regions=[[], []],
        )
        version = self.course.exercises.get(slug="gini").version_id
        regrade = Regrade.objects.create(item_id=things["code_item"], version_id=version, previewed=True)
        item = Attempt.objects.get(pk=things["model"]).work.item
        (flag := Flag.objects.create(item=item, kind="lookup", evidence="Some")).attempts.set(
            [things["model"]]
        )
        things |= {"flag": flag.pk, "generator": generated.pk, "regrade": regrade.pk}
