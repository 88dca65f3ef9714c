"""A deadline night on two slots: what waits, and for how long, behind a backlog of real models.

At size 1 there are 100 students, whose work takes 2 to 25 s or never ends. A smaller size has fewer students
with work just as long. Below 0.1 the work is shorter too, which only shows that the benchmark runs.
"""

import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median

import numpy as np

from benchmarks import night
from benchmarks.measuring import Pages, Row, publish_in_the_editor, seconds, sessions, typical, write_course
from benchmarks.night import DOUBLE, ENDLESS, HOME, WORK
from benchmarks.stacks import STACKS, stack
from benchmarks.submissions import COURSE, EXERCISE, SLOTS, through_page
from tests.courses.example import TREE
from tests.sites import eventually

QUICK_SECONDS = 0.3


class Night:
    def __init__(self, site, size):
        self.site, shrink = site, min(1, 10 * size)
        self.loop_seconds = max(3, night.LOOP_SECONDS * shrink)
        self.sent = night.submissions(max(4, round(100 * size)), max(3, 25 * shrink), self.loop_seconds)
        self.sitters = max(2, round(25 * shrink))
        site.run("load", write_course(site.folder / "night", night.course(self.loop_seconds)))
        names = [f"pupil-{number}" for number in range(max(len(self.sent), 2 * self.sitters, 10))]
        *self.tokens, self.token = site.enrol("night", *names, "runner")
        site.script(
            "from courses.models import Course, Member, User\n"
            "user = User.objects.create(username='teacher')\n"
            "for course in Course.objects.all():\n"
            "    Member.objects.create(course=course, user=user, role='instructor')"
        )
        *self.keys, self.runner, self.teacher = sessions(site, *names, "runner", "teacher")

    def pages(self, session):
        return Pages(self.site.port, session)

    def wait_until_idle(self):
        def is_idle():
            queue = self.site.client().get("/health")[1]["queue"]
            return not (queue["waiting"] or queue["running"] or queue["background"])

        eventually(is_idle, 1800, 0.25)

    def send_address(self):
        return re.search(r"/work/\d+/send/", self.pages(self.runner).get(f"{WORK}/double/"))[0]

    def hand_in(self, token, exercise, content, name, _seconds):
        status, body = self.site.client(token).send(f"night/work/{exercise}", content, name)
        assert status == 202, body
        return body

    def follow(self, token, submission):
        """Ask for the result as often as the site says to, and return it."""
        while submission["state"] != "done":
            time.sleep(submission["ask_again_ms"] / 1000)
            submission = self.site.client(token).get(f"/api/submissions/{submission['id']}")[1]
        return submission

    def quick_work(self):
        """Yield the seconds of a Run and of a snippet in turn, each of which needs 0.3 s of CPU."""
        busy = night.busy_for(QUICK_SECONDS)
        run = self.send_address(), busy + DOUBLE, "Passed", "run"
        for way in cycle([run, (f"{HOME}snippets/", busy + "print(6 * 7)", "42")]):
            yield seconds(lambda way=way: through_page(self.pages(self.runner), *way))

    def mend_title_and_start(self, turn):
        """Return the seconds to publish a mended title, and for a group of students to start the exam."""
        title = night.QUESTION.replace("title: ", f"title: {turn}. ")
        published = self.publish({"exercises/fits/exercise.yaml": title})

        def start(session):
            pages, exam = self.pages(session), f"{HOME}assignments/exam/"

            def has_started():
                pages.post(f"{exam}start/")
                return "data-draft" in pages.get(exam)

            # A student whose questions are still being made tries again.
            eventually(has_started, 600, 1)

        with ThreadPoolExecutor(self.sitters) as pool:
            group = self.keys[turn * self.sitters :][: self.sitters]
            return published, seconds(lambda: list(pool.map(start, group)))

    def publish(self, files, course="night"):
        return publish_in_the_editor(self.site, self.pages(self.teacher), course, files)

    def preview_regrade(self, course, exercise):
        """Preview an exercise's regrade. Return its page's address, and the seconds until it is ready."""
        pages, home = self.pages(self.teacher), f"/courses/{course}/gradebook/regrades/"
        item = self.site.script(
            f"from courses.models import Item\nprint(Item.objects.get(exercise__slug={exercise!r}).pk)"
        )
        start = time.perf_counter()
        pages.post(f"{home}preview/", item=item.strip())
        url = pages.went_to
        eventually(lambda: "<progress" not in pages.part(url), 1800, 0.1)
        return url, time.perf_counter() - start

    def on_a_quiet_site(self):
        api, file = self.site.client(self.token), write_course(self.site.folder, {"d.py": DOUBLE}) / "d.py"
        job = typical(lambda: api.graded("night/work/double", DOUBLE, pause=0.002), 9, pause=0.1)
        remote = "--site", self.site.url, "--token", self.token
        command = typical(lambda: self.site.run("submit", "night/work/double", file, *remote), 9, pause=0.1)
        yield Row("what `foldwise submit` adds to its job", command - job, at_most=0.08)
        for token in self.tokens[:10]:
            self.site.client(token).graded("night/work/tree", TREE.format(depth=2))
        # The first publication in a worker imports what publishing needs.
        self.publish({"exercises/fits/exercise.yaml": night.QUESTION + "topic: Fits\n"})
        self.wait_until_idle()
        self.quiet = self.mend_title_and_start(0)

    def backlog(self):
        """Every student submits, while one more keeps pressing Run."""
        quick, waits = self.quick_work(), []
        with ThreadPoolExecutor(len(self.sent)) as pool:
            start = time.perf_counter()

            def student(number):
                time.sleep(0.6 * number)
                token = self.tokens[number]
                return self.follow(token, self.hand_in(token, *self.sent[number])), time.perf_counter()

            students = [pool.submit(student, number) for number in range(len(self.sent))]
            while not all(each.done() for each in students):
                waits.append(next(quick))
                time.sleep(1.5)
        results, ends = zip(*(each.result() for each in students), strict=True)
        yield Row(
            f"a Run or snippet of 0.3 s, 95th percentile of {len(waits)}", np.percentile(waits, 95), at_most=1
        )
        own = sum(needs for *_, needs in self.sent) + QUICK_SECONDS * len(waits)
        what = f"the backlog of {len(self.sent)} drains"
        yield Row(what, max(ends) - start, floor=own / SLOTS, floor_name="its CPU time a slot", at_most=1.1)
        wrong = sum(
            result["verdict"] != ("timeout" if exercise == "loop" else "graded")
            or (exercise == "bikes" and result["score"] != result["max_score"])
            for result, (exercise, *_) in zip(results, self.sent, strict=True)
        )
        yield Row("verdicts that the load changed", wrong, "results", at_most=0)

    def behind_a_backlog(self):
        """Everyone submits again, and other things happen meanwhile. Then everyone cancels."""
        pages, api, send = self.pages(self.runner), self.site.client(self.token), self.send_address()
        self.publish({"exercises/tree/exercise.yaml": night.MODEL + "limits: {cpu_seconds: 20}\n"})
        sent = [(token, self.hand_in(token, *each)["id"]) for token, each in zip(self.tokens, self.sent)]  # noqa: B905
        for _ in range(3):
            pages.post(send, source=ENDLESS + DOUBLE, _action="run")
            time.sleep(1)
        # Every submission has had its slice by then.
        time.sleep(0.3 * len(sent))
        submitted = seconds(lambda: through_page(pages, send, DOUBLE, "10 / 10"))
        yield Row("Submit, after one's own three looping Runs", submitted, at_most=1)

        def wrong_type():
            assert api.send("night/work/model", b"%PDF-1.7", "report.pdf")[1]["verdict"] == "invalid"

        yield Row(
            "refusing a file of the wrong type, in the upload's answer", typical(wrong_type, 5), at_most=0.5
        )
        names = "publishing an exam question's mended title", f"{self.sitters} students then start the exam"
        for what, busy, quiet in zip(names, self.mend_title_and_start(1), self.quiet, strict=True):
            yield Row(what, busy, floor=quiet, floor_name="quiet site", at_most=2)
        yield Row(
            "a regrade that runs ten models again", self.preview_regrade("night", "tree")[1], at_most=60
        )

        def cancel(token, number):
            api = self.site.client(token)
            api.request("POST", f"/api/submissions/{number}/cancel")
            return api.result(number, pause=0.02)

        # So that there is one to cancel, however little of the backlog is left.
        sent.append((self.token, self.hand_in(self.token, *self.sent[0])["id"]))
        taken = [seconds(lambda each=each: cancel(*each)) for each in reversed(sent)]
        yield Row("Cancel, the slowest", max(taken), at_most=1)
        yield Row("Cancel, the median", median(taken))

    def new_threshold(self):
        """Regrade a class whose exercise has a new threshold."""
        with ThreadPoolExecutor(4) as pool:
            trees = cycle(TREE.format(depth=depth) for depth in range(1, 6))
            list(
                pool.map(
                    lambda token, tree: self.site.client(token).send(EXERCISE, tree), self.site.tokens, trees
                )
            )
        self.wait_until_idle()
        path, count = "exercises/tumours/exercise.yaml", len(self.site.tokens)
        self.publish({path: COURSE[path].replace("at_least: 0.9}", "at_least: 0.95}")}, "speed")
        self.wait_until_idle()
        url, scored = self.preview_regrade("speed", "tumours")
        yield Row(f"scoring {count} models by a new threshold", scored, at_most=2)
        pages, shown = self.pages(self.teacher), []
        yield Row("showing whose marks that moves", seconds(lambda: shown.append(pages.get(url))))
        yield Row(
            "applying it",
            seconds(lambda: pages.send_form(url, "reason", shown[0], reason="Higher")),
            at_most=2,
        )
        assert f"Applied to {count} students" in pages.get(url)


def measure(name, folder, size):
    with stack(name, folder, min(400, round(4000 * size))) as site:
        test = Night(site, size)
        with site.serving("--workers", SLOTS):
            for part in (test.on_a_quiet_site, test.backlog, test.behind_a_backlog, test.new_threshold):
                test.wait_until_idle()
                yield from part()


def run(size=1):
    for name in STACKS:
        with tempfile.TemporaryDirectory(prefix="foldwise-load-") as folder:
            yield from (row.on(name) for row in measure(name, folder, size))
