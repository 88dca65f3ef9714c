"""Read one student's rows and marks in a copy of the bundled course, on any release."""

import csv
import json

READ = """
import hashlib, json
from django.test import Client
api, seen = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {index['token']}"}), {}
for name, submission in index["submissions"].items():
    assignment, exercise = name.split("/")
    page = f"/api/courses/ml-for-health/assignments/{assignment}/exercises/{exercise}"
    rows = api.get(f"{page}/files/train.csv")
    assert rows.status_code == 200, name
    result = api.get(f"/api/submissions/{submission}").json()
    seen[name] = {
        "rows": hashlib.sha256(b"".join(rows)).hexdigest(),
        "mark": result["provisional_score"],
        "metrics": result["metrics"]["test"],
    }
print(json.dumps(seen))
"""


def observe(site, index):
    """Return the exported marks and, for each model, a digest of its training rows and its result."""
    [marks] = csv.DictReader(site.run("grades", "ml-for-health").stdout.lstrip("\ufeff").splitlines())
    return {"marks": marks, "models": json.loads(site.script(f"index = {index}\n{READ}"))}
