"""Simulated tables, and an instructor who takes them through the wizard's pages."""

from html import unescape

import numpy as np
import pandas as pd
from django.core.files.uploadedfile import SimpleUploadedFile

START = "/courses/example/edit/wizard/"


def visits(rows=300):
    """Return a table with a grade from 0 to 4 that depends on two measurements."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"dose": rng.normal(size=rows).round(3), "age": rng.normal(size=rows).round(3)})
    severity = table["dose"] + table["age"] + rng.normal(0, 0.4, rows)
    return table.assign(grade=np.digitize(severity, [-1.2, -0.4, 0.4, 1.2]))


class WizardPages:
    def __init__(self, person, drain, table, name, start=START):
        self.client, self.drain = person.client, drain
        content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        self.home = self.client.post(start, {"file": SimpleUploadedFile(name, content)}).url
        self.update_summary()

    @property
    def text(self):
        return unescape(self.response.content.decode())

    def update_summary(self):
        self.drain()
        self.response = self.client.get(self.home, follow=True)

    def post(self, step, **fields):
        self.response = self.client.post(f"{self.home}{step}/", fields)
        if self.response.status_code == 302 and self.response.url == self.home:
            self.update_summary()
        return self

    def shown(self, *forms):
        """Return what the page's forms hold if nobody touches them."""
        fields = (field for name in forms for field in self.response.context[name])
        return {field.name: field.value() for field in fields if field.value() is not None}

    def choose(self, **fields):
        self.response = self.client.get(f"{self.home}task/")
        return self.post("task", **self.shown("form") | fields)

    def goals(self):
        return self.shown("goals", "form") | {"turn": self.response.context["wizard"].turn}

    def save(self, **fields):
        return self.post("goals", **self.goals() | {"accepts": "code", "place": "+homework"} | fields)
