"""Marking as a marker does it: by filling in the forms that the pages hold."""

from bs4 import BeautifulSoup

from tests.courses.gradebook.pages import BOOK, text

MARKING = f"{BOOK}marking/"


class Page:
    """A page as it was when it was opened, whose form can be sent later."""

    def __init__(self, person, response):
        assert response.status_code == 200, text(response.text)
        self.person, self.response, self.text = person, response, text(response.text)
        self.url = "?".join(filter(None, map(response.request.get, ("PATH_INFO", "QUERY_STRING"))))
        self.soup = BeautifulSoup(response.text, "html.parser")

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return text(str(self.soup.main))

    @property
    def items(self):
        """The id of each rubric item, by its text."""
        return {
            each.select_one(".grow").get_text(): each.input["value"]
            for each in self.soup.select(".rubric label")
        }

    def fields(self, form="main form[method=post]", ticks=None, **typed):
        fields = {}
        for each in self.soup.select_one(form).select("input[name], textarea, option[selected]"):
            if each.name == "option":
                fields[each.parent["name"]] = [each["value"]]
            elif each.get("type") != "checkbox" or each.has_attr("checked"):
                value = (
                    each.get_text().removeprefix("\n") if each.name == "textarea" else each.get("value", "")
                )
                fields.setdefault(each["name"], []).append(value or "on" * (each.get("type") == "checkbox"))
        del fields["csrfmiddlewaretoken"]
        return fields | typed | ({} if ticks is None else {"tick": [self.items[each] for each in ticks]})

    def send(self, form="main form[method=post]", **typed):
        """Send the form with these fields changed, and return the page that follows."""
        url = self.soup.select_one(form).get("action") or self.url
        return Page(self.person, self.person.client.post(url, self.fields(form, **typed), follow=True))

    def confirm(self):
        return self.send(_confirmed=self.soup.select_one("[name=_confirmed]")["value"])

    @property
    def moves(self):
        """The preview's marks, by student's name."""
        rows = (list(row.stripped_strings) for row in self.soup.select(".moves tbody tr"))
        return {name: mark for name, _, mark, _ in rows}

    def follow(self, words):
        return opened(
            self.person, next(a for a in self.soup.select("main a") if words in a.get_text())["href"]
        )


def opened(person, url):
    return Page(person, person.client.get(url, follow=True))


def question_url(course, exercise, page="", question=""):
    """Return the address of one of a question's pages. `exercise` is "assignment/exercise"."""
    assignment, slug = exercise.split("/")
    item = course.assignments.get(slug=assignment).items.get(exercise__slug=slug)
    return f"{MARKING}items/{item.pk}/" + (page and f"{page}/") + (question and f"?question={question}")


def next_answer(marker, exercise, question=""):
    return opened(marker, question_url(marker.course, exercise, "next", question))


def release(instructor, assignment):
    return Page(
        instructor, instructor.client.post(f"{MARKING}assignments/{assignment}/release/", follow=True)
    )
