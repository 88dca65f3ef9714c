"""The two ways to run a site, each with a course, a class and a way to read its stored results."""

import json
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measuring import write_course
from benchmarks.submissions import COURSE
from tests import servers
from tests.sites import Site

STACKS = ("SQLite", "PostgreSQL and Redis")
STORED_RESULTS = """import json
from django.db.models import Sum
from courses.models import Work
from exercises.models import Job, Submission
results = {each.pk: each.result for each in Submission.objects.all()}
print(json.dumps({
    "results": {pk: result and [result.verdict, result.output, result.metrics]
                for pk, result in results.items()},
    "used": Work.objects.aggregate(used=Sum("used"))["used"],
    "jobs": Job.objects.count(),
}))"""


@contextmanager
def stack(name, folder, students, host="127.0.0.1"):
    """Yield a site with `tokens` and, unless it uses SQLite, its `database` and `broker` servers."""
    with ExitStack() as running:
        database = broker = None
        settings = {}
        if name != "SQLite":
            # Under root, PostgreSQL runs as another user.
            Path(folder).chmod(0o1777)
            database = running.enter_context(servers.postgresql(folder, host, durable=True))
            broker = running.enter_context(servers.redis(folder, host))
            settings = {"database_url": database.url, "broker_url": broker.url}
        site = Site(folder, **settings)
        site.database, site.broker, site.settings = database, broker, settings
        site.run("load", write_course(site.folder / "course", COURSE))
        site.usernames = [f"student-{number}" for number in range(students)]
        site.tokens = site.enrol("speed", *site.usernames)
        yield site


def stored_results(site):
    """Return every stored result, the attempts spent and the jobs left."""
    return json.loads(site.script(STORED_RESULTS))
