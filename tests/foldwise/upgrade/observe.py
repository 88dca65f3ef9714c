"""Read what the released site shows its people. Run this inside the site's own process.

It imports nothing of Foldwise, so the same code reads the release that made the site and every later one.
"""

import csv
import io
import re
from html import unescape

from django.contrib.auth import get_user_model
from django.test import Client

SCORE = r"(?:[\d.]+|–) / [\d.]+"
REMARKS = ("not released", "provisional", "excused", "set by staff", "not handed in", "late", "extended")


def observe(index, courses):
    """Return each student's marks, results, boards and drafts, and each course's export, as one flat dict."""
    seen, staff = {}, signed_in("instructor")
    for course in courses:
        sheet = staff.get(f"/courses/{course}/gradebook/export.csv", {"format": "csv", "dropped": "on"})
        for row in csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig"))):
            username = next(iter(row.values()))
            seen |= {f"{course} export {username}: {column}": cell for column, cell in row.items()}
        for username, student in index["courses"][course].items():
            found = _observe_student(course, student, signed_in(username), index["tokens"][username], staff)
            seen |= {f"{course} {username}: {what}": value for what, value in found.items()}
    return seen


def missing_words(index):
    """Return the pages that lack the words which a finished job should have put there."""
    staff = signed_in("instructor")
    pages = {url: text_of(staff.get(url, follow=True).text) for url in index["words_after_jobs"]}
    return {url: pages[url] for url, words in index["words_after_jobs"].items() if words not in pages[url]}


def post_as_instructor(url):
    """Post to a page, agree to any preview of its effects, and return the status."""
    response = (staff := signed_in("instructor")).post(url)
    if preview := re.search(r'name="_confirmed" value="(\w+)"', response.text):
        response = staff.post(url, {"_confirmed": preview[1]})
    return response.status_code


def signed_in(username):
    client = Client(SERVER_NAME="localhost")
    client.force_login(get_user_model().objects.get(username=username))
    return client


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def _observe_student(course, student, browser, token, staff):
    api = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    page = browser.get(f"/courses/{course}/marks/")
    if page.status_code != 200:
        return {"marks page": page.status_code}
    seen = _marks(page.text)
    for exam in student["exams"]:
        page = staff.get(f"/courses/{course}/gradebook/students/{student['member']}/{exam}/")
        seen[f"{exam}, as staff see it"] = re.search(f"{SCORE}|Excused", text_of(page.text))[0]
    for name, submission in student["submissions"].items():
        seen[name] = _result(api.get(f"/api/submissions/{submission}"))
    for competition in student["competitions"]:
        board = api.get(f"/api/courses/{course}/assignments/{competition}/leaderboard").json()
        rows = [f"{row['rank']} {row['name']} {row['score']:.4f}" for row in board["entries"]]
        rows += [f"{row['name']} {row['score']:.4f}" for row in board["baselines"]]
        seen[f"{competition}, board"] = f"{board['board']}: {', '.join(rows)}"
    for name, work in student["drafts"].items():
        reply = browser.post("/drafts/", {work: {}}, "application/json").json()
        seen[f"{name}, draft"] = reply["works"][str(work)]["fields"]
    return seen


def _marks(html):
    """Return the total and each assignment's mark, by title, from a student's page of marks."""
    seen = {"total": re.search(r"Total so far.*?(?:[\d.]+%(?: · \w)?|–)", text_of(html))[0]}
    if days := re.search(r"Late days left (\d+)", text_of(html)):
        seen["late days left"] = days[1]
    for row in re.findall(r"<tr\b.*?</tr>", html, re.DOTALL):
        if title := re.search(r"<a\b.*?</a>", row, re.DOTALL):
            rest = text_of(row[title.end() :]).lower()
            if score := re.search(SCORE, rest):
                # The release showed a partial mark out of the points that count so far.
                counted = re.search(r"([\d.]+) of its [\d.]+ points count", rest)
                mark = f"{score[0].split()[0]} / {counted[1]}" if counted else score[0]
                seen[text_of(title[0])] = ", ".join([mark, *(word for word in REMARKS if word in rest)])
    return seen


def _result(response):
    if response.status_code != 200:
        return response.status_code
    body = response.json()
    scores = [body.get(name) for name in ("score", "provisional_score", "max_score")]
    rounded = ["–" if score is None else f"{score:.4g}" for score in scores]
    parts = "+".join(sorted(body.get("metrics", ())))
    return "{} {}, provisional {}, of {} {}".format(body["verdict"], *rounded, parts).strip()
