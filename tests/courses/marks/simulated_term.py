"""A small course in which time passes and students and staff act at random, through the pages and the API.

To cover a new feature, add a method here and name it in `STUDENT_ACTIONS` or `STAFF_ACTIONS`.
"""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bs4 import BeautifulSoup

from courses.marks.previews import dry_run, run_if_confirmed
from courses.models import Extension
from courses.models.competitions import Team
from courses.publishing.commit import check_for_site, commit
from exercises.faults import InvalidCourse
from tests.cast import Person, preview_key, run_waiting_jobs
from tests.courses.competitions.example_competition import LOGISTIC, answers, folder, table
from tests.courses.gradebook.pages import BOOK, EXAM, mark_page, sit
from tests.courses.marks.simulated_marking import EXERCISE, REGRADE_DAYS

ZONE = ZoneInfo("America/New_York")
START = datetime(2099, 1, 1, 9, tzinfo=ZONE)
TABLES = {"fit": table(60, 60, seed=1), "screen": table(60, 60, seed=2)}
KEY = "Count on your fingers"
TITLES = {"week-1": "Week 1", "week-2": "Week 2", "midterm": "Midterm", "cup": "Cup", "viva": "Viva"}
STUDENT_ACTIONS = ("answer", "send_model", "enter", "sit", "sit", "hand_in", "look_at_key")
GROUP_ACTIONS = ("join_group", "join_group", "leave_group")
STUDENT_ACTIONS += GROUP_ACTIONS
STAFF_ACTIONS = (
    *("regroup", "regroup"),
    *("extend", "extend", "allow_resit", "withdraw", "give_extra_time", "drop_or_restore"),
    *("override", "release", "regrade", "publish", "publish", "host", "enter_marks"),
)


class SimulatedTerm:
    def __init__(self, rng, sandbox, time_machine):
        self.rng, self.sandbox, self._clock = rng, sandbox, time_machine
        self.move_to(START)
        self.days = {"week-1": 2, "week-2": 4, "midterm": 3, "cup": 5}
        self.settings = {"penalty": 0.25, "late_days": 1, "minutes": 30, "answer": 2, "weight": 50}
        self.settings |= {"week-2": True, "exam-b": True, "team_size": 2}
        checked = check_for_site(folder(self._files()), sandbox)
        commit(checked.course, checked.built)
        course = checked.course
        course.refresh_from_db()
        self.instructor, self.assistant = (Person(role, course, role) for role in ("instructor", "assistant"))
        self.students = [Person(f"student-{number}", course) for number in range(3)]
        self.instructor.client.confirms = self.assistant.client.confirms = False
        self.dropped, self.models = set(), {}
        self.run_jobs()

    def _files(self):
        now = self.settings
        due = {slug: f"due: {START + timedelta(days=days):%F} 12:00" for slug, days in self.days.items()}
        late = f"late: [{{days: 1, penalty: {now['penalty']}}}], team_size: {now['team_size']}"
        paper = "exam-a, exam-b" if now["exam-b"] else "exam-a"
        rules = {
            "week-1": f"{late}, question_attempts: 99, regrade_days: {REGRADE_DAYS}, "
            "exercises: [sum, fit, why]",
            "week-2": f"{late}, question_attempts: 99, exercises: [again]",
            "midterm": f"kind: exam, minutes: {now['minutes']}, exercises: [{paper}]",
            "cup": "kind: competition, exercises: [screen]",
        }
        weights = f"homework: {{weight: {now['weight']}}}, exam: {{weight: 30}}, competition: {{weight: 20}}"
        lines = [
            *("slug: example", "title: Simulated term", f"timezone: {ZONE.key}"),
            *(f"late_days: {now['late_days']}", f"grading: {{categories: {{{weights}}}}}", "assignments:"),
            *(
                f"- {{slug: {slug}, title: {TITLES[slug]}, {due[slug]}, {rest}}}"
                for slug, rest in rules.items()
                if now.get(slug, True)
            ),
            f"- {{slug: viva, title: Viva, kind: external, points: 5, category: exam, {due['week-1']}}}",
        ]
        files = {"course.yaml": "\n".join(lines), "exercises/why/exercise.yaml": EXERCISE}
        for slug in ("sum", "again", "exam-a", "exam-b"):
            files[f"exercises/{slug}/exercise.yaml"] = (
                f"kind: number\ntitle: {slug}\nprompt: How many?\npoints: 4\n"
                f"answer: {now['answer']}\nsolution: {KEY}."
            )
        for slug, rows in TABLES.items():
            files[f"{slug}.csv"] = rows.to_csv(index=False)
            files[f"exercises/{slug}/solution.py"] = LOGISTIC
            files[f"exercises/{slug}/starter.py"] = "def train(X, y): ..."
            files[f"exercises/{slug}/exercise.yaml"] = (
                f"kind: model\ntitle: {slug}\nprompt: Predict.\naccepts: [code, predictions]\n"
                f"data: {{file: {slug}.csv, id: id, target: ill, positive: 1}}\nsplit: {{column: part}}\n"
                "criteria: [{metric: accuracy, at_least: 0.68, points: 10}]"
            )
        return files

    def move_to(self, moment):
        self.now = moment
        self._clock.move_to(moment)

    def run_jobs(self):
        run_waiting_jobs(self.sandbox)

    def let_time_pass(self):
        """Move on, often to just before or after a due time."""
        noon = self.now.replace(hour=12, minute=0) + timedelta(days=self.now.hour >= 12)
        steps = [timedelta(minutes=minutes) for minutes in (3, 20, 45, 24 * 60, 36 * 60)]
        self.move_to(
            self.rng.choice([*(self.now + step for step in steps), noon - steps[0], noon + steps[0]])
        )

    # Students. The rules may refuse any of these.

    def answer(self, student):
        exercise = self.rng.choice(["week-1/sum", "week-2/again"])
        if student.client.get(student.url(exercise)).status_code == 200:
            student.press(f"/work/{student.work(exercise).pk}/answer/", answer=self.rng.choice("223"))

    def look_at_key(self, student):
        if student not in self.dropped:
            student.press(f"/work/{student.work('week-1/sum').pk}/reveal/")

    def send_model(self, student, exercise="week-1/fit"):
        test, holdout = (self.rng.choice([0.6, 0.65, 0.75, 0.9]) for _ in range(2))
        predictions = answers(test, holdout, rows=TABLES[exercise.partition("/")[2]])
        response = student.send(exercise, predictions.to_csv(index=False), "mine.csv")
        if response.status_code == 202:
            self.models[response.json()["id"]] = student, exercise

    def enter(self, student):
        self.send_model(student, "cup/screen")

    def sit(self, student):
        if self.can_sit(student):
            sit(student, hand_in=self.rng.random() < 0.6, a=self.rng.choice("223"))

    def _group_page(self, student):
        return f"{student.url(self.rng.choice(['week-1', 'week-1', 'week-2']))}group/"

    def join_group(self, student):
        host, url = (
            self.rng.choice([each for each in self.students if each != student]),
            self._group_page(student),
        )
        host.client.post(url, {"action": "invite"})
        if found := re.search(r"\?invitation=(\w+)", host.client.get(url).text):
            student.client.post(url, {"action": "join", "invitation": found[1]})

    def leave_group(self, student):
        student.client.post(self._group_page(student), {"action": "leave"})

    def hand_in(self, student):
        student.client.post(f"{EXAM}hand-in/")

    def can_sit(self, student):
        """Return whether the student's page offers to start the exam, or holds their running paper."""
        page = student.client.get(EXAM).text
        return f"{EXAM}start/" in page or f"{EXAM}hand-in/" in page

    # Staff. Each yields the marks that its preview showed, if it has one, before it is confirmed.

    def confirmed(self, staff, url, **fields):
        response = staff.client.post(url, fields)
        assert response.status_code < 500
        key = preview_key(response)
        rows = BeautifulSoup(response.text if key else "", "html.parser").select(".moves tbody tr")
        yield [tuple(row.stripped_strings) for row in rows]
        if key:
            assert staff.client.post(url, fields | {"_confirmed": key}).status_code == 302

    def _day(self):
        return f"{self.now + timedelta(days=self.rng.choice([-1, 0, 1, 1, 2])):%F}"

    def extend(self, student):
        slug = self.rng.choice(["week-1", "week-2", "midterm"])
        fields = {"students": student.user.username, "day": self._day()}
        if slug == "midterm":
            fields["minutes"] = self.rng.choice(["", 40, 90])
        yield from self.confirmed(self.assistant, f"{BOOK}time/{slug}/", **fields)

    def allow_resit(self, student):
        fields = {"students": student.user.username, "resit": self.rng.choice(["new", "same"])}
        yield from self.confirmed(self.instructor, f"{BOOK}time/midterm/", day=self._day(), **fields)

    def withdraw(self, student):
        given = Extension.objects.in_force().order_by("pk").values_list("assignment__slug", "member")
        slug, member = self.rng.choice(list(given) or [("midterm", student.member.pk)])
        yield from self.confirmed(self.assistant, f"{BOOK}time/{slug}/withdraw/{member}/")

    def give_extra_time(self, student):
        fields = {"students": student.user.username, "percent": self.rng.choice([0, 50, 200])}
        yield from self.confirmed(self.assistant, f"{BOOK}time/", **fields)

    def drop_or_restore(self, student):
        student = next(iter(self.dropped), student)
        action = "restore" if student in self.dropped else "drop"
        yield from self.confirmed(self.instructor, f"/courses/example/people/{student.member.pk}/{action}/")
        self.dropped ^= {student}

    def override(self, student):
        fields = self.rng.choice([{"points": "3"}, {"action": "excuse"}, {"action": "lift"}])
        url = mark_page(student, self.rng.choice(list(TITLES)))
        yield from self.confirmed(self.instructor, url, reason="Simulated", **fields)

    def enter_marks(self, _):
        marks = {
            f"mark-{each.member.pk}": self.rng.choice(["", "0", "3,5", "5", "EX"]) for each in self.students
        }
        yield from self.confirmed(self.instructor, f"{self.instructor.url('viva')}marks/", **marks)

    def regroup(self, student):
        homework = self.rng.choice(["week-1", "week-1", "week-2"])
        names = Team.objects.filter(homework__slug=homework).order_by("pk").values_list("name", flat=True)
        url = f"{student.url(homework)}groups/{student.member.pk}/"
        yield from self.confirmed(self.instructor, url, group=self.rng.choice([*names, *names, "New", ""]))

    def release(self, _):
        yield from self.confirmed(self.instructor, f"{EXAM}release/")

    def host(self, student):
        url, work = f"{student.url('cup')}host/act/", student.member.works.filter(seat__isnull=False).first()
        action = self.rng.choice(["close", "disqualify", "reinstate", "reinstate"])
        team = work.seat.team_id if work else 0
        yield from self.confirmed(self.instructor, url, action=action, team=team, reason="Simulated")

    def regrade(self, _):
        page = self.instructor.page(f"{BOOK}regrades/")
        item = self.rng.choice(re.findall(r'<option value="(\d+)"', page))
        response = self.instructor.client.post(f"{BOOK}regrades/preview/", {"item": item})
        self.run_jobs()
        yield None
        if url := response.get("Location"):
            fields = {"reason": "Simulated"} | self.rng.choice([{}, {"never_lower": "on"}])
            list(self.confirmed(self.instructor, url, **fields))
            self.run_jobs()

    def publish(self, _):
        before = self.days.copy(), self.settings.copy()
        name, values = self.rng.choice(
            [
                *(("penalty", [0.1, 0.25, 0.5]), ("late_days", [0, 1, 2]), ("minutes", [20, 30, 60])),
                *(("answer", [2, 3]), ("answer", [2, 3]), ("weight", [10, 50])),
                *(("week-2", [True, False]), ("exam-b", [True, False]), ("team_size", [1, 2, 3])),
                *((slug, None) for slug in self.days),
            ]
        )
        if values:
            self.settings[name] = self.rng.choice([each for each in values if each != self.settings[name]])
        else:
            self.days[name] += self.rng.choice([-2, -1, 1, 2])
        checked = check_for_site(folder(self._files()), self.sandbox)
        assert not checked.report.errors

        def action():
            return commit(checked.course, checked.built, self.instructor.user)

        try:
            preview = dry_run(action)
        except InvalidCourse as refusal:
            assert "for good" in str(refusal)
            self.days, self.settings = before
            yield []
            return
        yield [(row["name"], row["title"], row["mark"], row["total"] or "Same") for row in preview.marks]
        assert run_if_confirmed(action, preview.key) is None
