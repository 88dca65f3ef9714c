"""The editor's pages, filled in and sent as a browser would."""

from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile

from courses.authoring.drafts import draft_folder

HOME = "/courses/example/edit/"


class Fields(HTMLParser):
    """Collects what a page's POST forms would send untouched, or only the form with this id."""

    def __init__(self, html, form=None):
        super().__init__()
        self.wanted, self.inside, self.open, self.sent = form, False, None, {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.inside = given.get("id") == self.wanted if self.wanted else given.get("method") == "post"
        if not self.inside or "disabled" in given:
            return
        if tag == "option" and self.open:
            self.chosen = "selected" in given and "value" not in given
            if "selected" in given and "value" in given:
                self.sent[self.open] = [given["value"]]
        elif tag in ("textarea", "select") and "name" in given:
            self.open, self.chosen, self.sent[given["name"]] = given["name"], tag == "textarea", [""]
        elif tag == "input" and "name" in given and (given.get("type") != "checkbox" or "checked" in given):
            self.sent.setdefault(given["name"], []).append(given.get("value", ""))

    def handle_data(self, data):
        if self.open and self.chosen:
            self.sent[self.open] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self.open = None if tag in ("textarea", "select") else self.open
        self.inside = self.inside and tag != "form"


class Tab:
    """An editor page left open."""

    def __init__(self, person, page, home=HOME):
        self.person, self.url = person, home + page
        self.html = person.page(self.url)

    def send(self, changes=(), action=None):
        """Press Save, or the button whose value is `action`. Returns the status."""
        fields = Fields(self.html, "edit-form").sent | dict(changes) | ({"action": action} if action else {})
        response = self.person.client.post(self.url, fields)
        self.url = response.get("Location", self.url)
        self.html = self.person.page(self.url) if response.status_code == 302 else response.content.decode()
        return response.status_code


def drafted(course, path):
    return draft_folder(course).text(path)


def upload(person, page, name, content, **fields):
    return person.client.post(HOME + page, {"file": SimpleUploadedFile(name, content), **fields})


def publish_draft(person, drain, home=HOME):
    """Publish what the page ticks, and return the page that says how it went."""
    response = person.client.post(f"{home}publish/", Fields(person.page(f"{home}publish/")).sent)
    assert response.status_code == 302, response.content
    drain()
    return person.page(response["Location"]).partition('id="publication"')[2]


def settled(person, url, drain):
    """Return a preview's page after its job has run."""
    person.page(url)
    drain()
    return person.page(url)
