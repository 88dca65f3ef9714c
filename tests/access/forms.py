"""The forms on a page, as a browser without scripts would send them."""

from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

TYPED = {"number": "1", "email": "someone@example.org", "datetime-local": "2099-06-01T12:00"}


class Forms(HTMLParser):
    """`presses` has the address and the fields of each button that posts, with required boxes filled in."""

    def __init__(self, html, url):
        super().__init__()
        self.url, self.presses, self.action, self.open = url, [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form" and given.get("method") == "post":
            self.action, self.fields, self.buttons = given.get("action", ""), [], []
        if self.action is None or "disabled" in given:
            return
        if tag == "button" and given.get("type", "submit") == "submit":
            pressed = [(name, given.get("value", ""))] if name else []
            self.buttons.append((given.get("formaction", self.action), pressed))
        elif tag in ("textarea", "select") and name:
            self.open = tag
            self.fields.append([name, "Typed" if tag == "textarea" and "required" in given else None])
        elif tag == "option" and self.open and ("selected" in given or self.fields[-1][1] is None):
            self.fields[-1][1] = given.get("value", "")
        elif tag == "input" and name and (kind := given.get("type")) != "file":
            typed = TYPED.get(kind, "Typed") if "required" in given else ""
            if kind not in ("checkbox", "radio") or "checked" in given:
                self.fields.append([name, given.get("value") or ("on" if kind == "checkbox" else typed)])

    def handle_data(self, data):
        if self.open == "textarea" and data.strip():
            self.fields[-1][1] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag == self.open:
            self.open = None
        if tag == "form" and self.action is not None:
            fields = [(name, value or "") for name, value in self.fields]
            for action, pressed in self.buttons:
                self.presses.append(
                    (urljoin(self.url, action).partition("#")[0], urlencode(fields + pressed))
                )
            self.action = None
