"""Break a site in each way that machines break, with submissions in flight, and count what is lost.

It needs root, to mount a small disk. `python -m benchmarks.drill` is a short form that fails on a miss.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

import psutil
from redis import Redis

from benchmarks.measuring import Row, seconds
from benchmarks.stacks import STACKS, stack, stored_results
from benchmarks.submissions import EXERCISE
from tests.courses.example import TREE
from tests.sites import eventually, free_port

DEPTHS = (1, 2, 3)
RUNNING_TRY = """from exercises.models import Job
print(max(Job.objects.exclude(lease=None).values_list("tries", flat=True), default=0))"""
POISON = "import time\nwhile True: time.sleep(0.01)\n" + TREE.format(depth=1)


def source(number):
    """Return a program that prints its number, and runs long enough for a fault to interrupt it."""
    return f"import time\ntime.sleep(0.03)\nprint({number})\n" + TREE.format(
        depth=DEPTHS[number % len(DEPTHS)]
    )


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory(prefix="foldwise-drill-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m,mode=1777", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


class Drill:
    def __init__(self, site, disk):
        self.site, self.disk, self.port = site, disk, free_port()
        self.serving = ExitStack()
        # Each acknowledged submission's id, and the number in its source.
        self.sent = {}

    def serve(self):
        self.serving.close()
        self.serving.enter_context(self.site.serving("--workers", 2, port=self.port))

    def send(self, number):
        """Send a submission, and repeat it with the same key until it is acknowledged."""

        def acknowledged():
            with suppress(OSError, HTTPException, ValueError):
                api = self.site.client(self.site.tokens[number % len(self.site.tokens)])
                status, body = api.send(EXERCISE, source(number), headers={"Idempotency-Key": str(number)})
                return status == 202 and body["id"]

        self.sent[eventually(acknowledged, 120, 0.2)] = number

    def waiting(self):
        """Return how many jobs the site says that it has, or None while it cannot say."""
        with suppress(OSError, HTTPException, ValueError, KeyError):
            queue = self.site.client().get("/health")[1]["queue"]
            return queue["waiting"] + queue["running"]

    def resumes(self):
        """Wait until a new submission has been accepted and results are arriving again."""
        self.send(-len(self.sent) - 1)
        most = 0

        def falling():
            nonlocal most
            now = self.waiting()
            most = max(most, now or 0)
            return now is not None and (now == 0 or now < most - 4)

        eventually(falling, 120, 0.1)

    def processes(self, *words):
        """Return the processes that this drill started and whose command line holds all the words."""
        found = []
        for process in psutil.Process(self.site.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if all(word in " ".join(process.cmdline()) for word in words):
                    found.append(process)
        return found

    def fork_servers(self):
        family = self.processes("grader.sandbox.server")
        return [process for process in family if process.ppid() not in {each.pid for each in family}]

    def kill(self, find):
        for process in eventually(find):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def kill_sandboxes(self):
        self.kill(lambda: [child for server in self.fork_servers() for child in server.children()])

    def kill_fork_server(self):
        self.kill(self.fork_servers)

    def kill_worker(self):
        self.kill(lambda: self.processes("foldwise worker"))

    def kill_web_server(self):
        self.kill(lambda: self.processes("gunicorn"))

    def kill_everything(self):
        self.kill(lambda: [psutil.Process(self.site.process.pid), *self.processes()])
        self.site.process.wait()
        self.serve()

    def deliver_messages_twice(self):
        self.site.script(f"from exercises.queue import wake\nfor _ in range({2 * len(self.sent)}): wake()")

    def fill_the_disk(self):
        with suppress(OSError), (self.disk / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(1 << 16))
        time.sleep(12)
        (self.disk / "ballast").unlink()
        # PostgreSQL stops when it cannot write its log, and its service manager would start it again.
        if self.site.database and self.site.database.process.poll() is not None:
            self.site.database.start()

    def flush_and_restart_redis(self):
        with Redis.from_url(self.site.broker.url) as redis:
            redis.flushall()
        self.site.broker.stop(signal.SIGKILL)
        time.sleep(2)
        self.site.broker.start()

    def restart_postgresql(self):
        self.site.database.stop(signal.SIGQUIT)
        time.sleep(2)
        self.site.database.start()

    def faults(self):
        kills = [self.kill_sandboxes, self.kill_fork_server, self.kill_worker, self.kill_web_server]
        scaled = [self.flush_and_restart_redis, self.restart_postgresql] if self.site.database else []
        return [*kills, self.kill_everything, self.deliver_messages_twice, *scaled, self.fill_the_disk]

    def wrong(self):
        """Count the results that differ from those on an undisturbed site, and the extra attempts spent."""
        api = self.site.client(self.site.tokens[0])
        references = [api.graded(EXERCISE, source(number))["id"] for number in range(len(DEPTHS))]
        stored = stored_results(self.site)
        right = [stored["results"].pop(str(number))[2] for number in references]
        wrong = sum(
            stored["results"].get(str(id_)) != ["graded", f"{number}\n", right[number % len(DEPTHS)]]
            for id_, number in self.sent.items()
        )
        return wrong, stored["used"] - len(references) - len(self.sent)

    def poison(self):
        """Kill the worker whenever one job runs, and return that job's verdict."""
        api = self.site.client(self.site.tokens[0])
        number, kills = api.send(EXERCISE, POISON)[1]["id"], 0

        while (result := api.get(f"/api/submissions/{number}")[1])["state"] != "done":
            if kills < int(self.site.script(RUNNING_TRY)):
                self.kill_worker()
                kills += 1
        return result["verdict"], kills


def drill(name, in_flight, poison):
    with small_disk() as disk, stack(name, disk, 200) as site:
        site.env["TMPDIR"] = str(disk)
        test = Drill(site, disk)
        with test.serving, ThreadPoolExecutor(4) as senders:
            test.serve()
            numbers = iter(range(10**6))
            for fault in test.faults():
                # Topped up before each fault, and more arrive during it.
                while (short := in_flight - eventually(lambda: [test.waiting()])[0]) > in_flight // 20:
                    list(senders.map(test.send, [next(numbers) for _ in range(short)]))
                arriving = [threading.Timer(delay / 10, test.send, [next(numbers)]) for delay in range(5)]
                for timer in arriving:
                    timer.start()
                fault()
                what = fault.__name__.replace("_", " ")
                yield Row(f"{name}: grading resumes after “{what}”", seconds(test.resumes), at_most=30)
                for timer in arriving:
                    timer.join()
            eventually(lambda: test.waiting() == 0, 300, 0.5)
            wrong, extra = test.wrong()
            yield Row(
                f"{name}: lost or wrong, of {len(test.sent):,} acknowledged", wrong, "results", at_most=0
            )
            yield Row(f"{name}: attempts spent beyond one each", abs(extra), "attempts", at_most=0)
            if poison:
                verdict, kills = test.poison()
                assert verdict == "platform_error", verdict
                yield Row(
                    f"{name}: workers that one job kills before it ends as our fault",
                    kills,
                    "kills",
                    at_most=5,
                )


def run():
    for name in STACKS:
        yield from drill(name, 1000, poison=True)


if __name__ == "__main__":
    if os.geteuid():
        sys.exit("The drill mounts a small disk, so it needs root.")
    rows = []
    for name in STACKS:
        for row in drill(name, 40, poison=False):
            print(f"{row.what}: {row.value:.3g} {row.unit}", flush=True)
            rows.append(row)
    sys.exit(any(row.ratio_to_target > 1 for row in rows))
