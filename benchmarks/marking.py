"""Marking one written question of 1,000 notebooks of 5 MB, from saving a mark to seeing the next answer.

The notebooks are simulated. `size` is the share of them that are uploaded and graded, each with plots of its
own. The other students get a copy of one of those, with its own rows, so that the site fits on a small disk.
"""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles

from PIL import Image

from benchmarks.measuring import (
    Pages,
    Row,
    new_site,
    seconds,
    sessions,
    typical,
    wait_until_idle,
    write_course,
)
from tests.browsing import chromium
from tests.courses.answers.uploads import code, shown, with_answer
from tests.courses.notebooks import example_notebook

STUDENTS, PLOTS, MARKED = 1000, 25, 40
ROOT = Path(__file__).parent.parent
MARKING = "/courses/term/gradebook/marking/"
RUBRIC = "rubric: [{text: No day named, points: -2}, {text: Vague, points: -1}, {text: Well put}]"
COURSE = example_notebook.files(RUBRIC) | {
    "course.yaml": "slug: term\ntitle: Term\nassignments: [{slug: hw, title: Homework, exercises: [bikes]}]"
}
TABLE = f"<table><tr><th>day</th><th>rides</th></tr>{'<tr><td>mon</td><td>10</td></tr>' * 20}</table>"
# Seconds from Enter until the next answer, with its maths typeset, has been painted.
TIME_THE_SAVE = """() => {
  window.shown = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
    const old = document.querySelector(".answer");
    const isShown = () => !old.isConnected && document.querySelector(".answer .katex");
    const afterPaint = () => setTimeout(() => done((performance.now() - timeStamp) / 1000));
    new MutationObserver((_, watch) => {
      if (!isShown()) return;
      watch.disconnect();
      requestAnimationFrame(afterPaint);
    }).observe(document.body, { childList: true, subtree: true });
  }, { once: true }));
}"""


def plot(rng):
    """Return 150 kB of noise, which no compression shrinks."""
    Image.frombytes("L", (500, 300), rng.randbytes(150_000)).save(file := BytesIO(), "PNG", compress_level=0)
    return shown(image_png=file.getvalue())


def notebook(handout, number):
    """Return a notebook whose written answer has maths, and a table and two of its plots just above."""
    rng, why = Random(number), rf"Answer {number}: $\bar x = \frac1n \sum_i x_i$ follows one busy day. " * 5
    made = json.loads(with_answer(handout, why, outputs=[shown(text_html=TABLE), plot(rng), plot(rng)]))
    made["cells"][1:1] = [code(f"step = {each}", plot(rng)) for each in range(PLOTS - 2)]
    content = json.dumps(made)
    assert len(content) > 5_000_000
    return content


def fill(students):
    """Enrol the rest of the class, each with a copy of a graded notebook. It runs in the site's process."""
    from django.db import transaction
    from django.db.models import F
    from django.db.models.functions import MD5, Cast

    from courses.groups.copies import copy_work
    from courses.marks.summary import update_summary
    from courses.models import Member, User, Work
    from courses.models.marking import Answer

    graded = list(Work.objects.filter(has_answers=True).select_related("member"))
    with transaction.atomic():
        for number, work in zip(range(len(graded), students), cycle(graded)):
            user = User.objects.create(username=f"student-{number}")
            member = Member.objects.create(course_id=work.member.course_id, user=user)
            Work.objects.create(member=member, item_id=work.item_id, exercise_id=work.exercise_id)
            copy_work(work, member)
        # No two are alike, so that each needs a decision.
        Answer.objects.update(likeness=MD5(Cast(F("pk"), Answer._meta.get_field("question"))))
        update_summary(*Work.objects.all())


def hand_in(site, uploads):
    tokens = site.enrol("term", *(f"student-{number}" for number in range(uploads)))
    [key] = sessions(site, "student-0")
    handout = Pages(site.port, key).get("/courses/term/assignments/hw/exercises/bikes/starter.ipynb")

    def send(number):
        result = site.client(tokens[number]).graded(
            "term/hw/bikes", notebook(handout, number), "a.ipynb", 0.2
        )
        assert result["score"] == 5, result

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(send, range(uploads)))
    site.script(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        f"from benchmarks import marking\nmarking.fill({STUDENTS})"
    )
    wait_until_idle(site)


def without_a_browser(pages, queue):
    """Return the seconds that each save took with its next page, and those that the page's plots took."""
    pages.get(queue)
    page, saves, plots = pages.get(url := pages.went_to), [], []
    for _ in range(MARKED):
        fields = dict(re.findall(r'type="hidden" name="(seen|rubric|_once)" value="(.*?)"', page))

        def save(fields=fields):
            nonlocal page, url
            pages.post(url, **fields, tick=1, comment="Which day?")
            assert pages.went_to != url
            page = pages.get(url := pages.went_to)

        saves.append(seconds(save))
        pictures = re.findall(r'<img src="([^"]+png)"', page)
        assert len(pictures) == 2
        plots.append(sum(seconds(lambda each=each: pages.get(each)) for each in pictures))
    return saves, plots


def in_chromium(site, session, queue):
    """Return the seconds from each press of Enter until the next answer is on the screen."""
    with chromium(shutil.which("chromium")) as browser:
        context, waits = browser.new_context(base_url=site.url), []
        context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        (page := context.new_page()).goto(queue)
        for _ in range(MARKED):
            before = page.url
            page.keyboard.press("2")
            # A marker reads for longer than this.
            page.wait_for_timeout(300)
            page.evaluate(TIME_THE_SAVE)
            page.keyboard.press("Enter")
            waits.append(page.evaluate("window.shown"))
            assert page.url != before and "/answers/" in page.url
    return waits


def next_answers(site, session, queue, when):
    saves, plots = without_a_browser(Pages(site.port, session), queue)
    what = f"The next of {STUDENTS:,} notebooks, {when}"
    yield Row(f"{what}: saving and the next page, median", median(saves), at_most=0.1)
    yield Row(f"{what}: saving and the next page, 95th percentile", quantiles(saves, n=20)[-1], at_most=0.1)
    yield Row(f"{what}: its two plots, median", median(plots))
    if shutil.which("chromium"):
        waits = in_chromium(site, session, queue)
        yield Row(f"{what}: Enter to the screen in Chromium, median", median(waits), at_most=0.1)
        yield Row(f"{what}: Enter to the screen in Chromium, 95th percentile", quantiles(waits, n=20)[-1])


def run(size=0.1):
    with new_site() as site:
        site.run("load", write_course(site.folder / "course", COURSE))
        site.enrol("term", "teacher", role="instructor")
        [key] = sessions(site, "teacher")
        with site.serving():
            hand_in(site, max(1, min(STUDENTS, round(size * STUDENTS))))
            pages = Pages(site.port, key)
            overview = pages.get(MARKING)
            assert f"0 of {STUDENTS} marked" in overview
            question = re.search(r'href="([^"]+/items/\d+/)\?question=why"', overview)[1]
            queue, rubric = (f"{question}{page}/?question=why" for page in ("next", "rubric"))
            yield from next_answers(site, key, queue, "marks held")

            url = f"{MARKING}assignments/hw/release/"
            pages.post(url, _confirmed=re.search(r'name="_confirmed" value="(\w+)"', pages.post(url))[1])
            assert "Hand marks were released" in pages.get(f"{MARKING}assignments/hw/")
            yield from next_answers(site, key, queue, "marks released")

            across = typical(lambda: pages.get(f"{question}?question=why"), 5)
            yield Row(f"One question across {STUDENTS:,} notebooks", across, at_most=1)
            preview = typical(lambda: pages.send_form(rubric, "points_1", points_1="-3"), 5)
            yield Row(f"Preview of repricing an item that {2 * MARKED} marks use", preview, at_most=2)
