"""Two workers in network namespaces of their own share the work, and one is cut off. It needs root."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

import psutil

from benchmarks.drill import Drill
from benchmarks.measuring import Row, seconds
from benchmarks.stacks import stack
from benchmarks.submissions import burst
from tests.sites import Site, eventually

NETWORK = "198.18.77"
BRIDGE = f"fw{os.getpid()}"
SUBMISSIONS = 600


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


@contextmanager
def network(hosts):
    with ExitStack() as undo:
        ip(f"link add {BRIDGE} up type bridge")
        undo.callback(ip, f"link delete {BRIDGE}")
        ip(f"address add {NETWORK}.1/24 dev {BRIDGE}")
        for number, host in enumerate(hosts, 2):
            ip(f"netns add {host}")
            undo.callback(ip, f"netns delete {host}")
            ip(f"link add {host} up master {BRIDGE} type veth peer name eth0 netns {host}")
            ip(f"-n {host} address add {NETWORK}.{number}/24 dev eth0")
            ip(f"-n {host} link set eth0 up")
        yield


class Machine(Site):
    def command(self, *arguments):
        return ["ip", "netns", "exec", self.folder.name, *super().command(*arguments)]

    def finished(self):
        """Count the submissions that this machine has graded, from its log."""
        return self.log.read_text().count('"task": "grade"')


def cpu(server):
    """Return the processor time of a server and of every process that it has started."""
    family = [parent := psutil.Process(server.process.pid), *parent.children()]
    return sum(sum(process.cpu_times()[:4]) for process in family)


def measure():
    ip("link set lo up")
    hosts = [f"{BRIDGE}a", f"{BRIDGE}b"]
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="foldwise-machines-")))
        running.enter_context(network(hosts))
        site = running.enter_context(stack("PostgreSQL and Redis", folder, 200, f"{NETWORK}.1"))
        running.enter_context(site.serving("--workers", 0))
        machines = []
        for host in hosts:
            (folder / host).mkdir()
            machines.append(machine := Machine(folder / host, **site.settings))
            running.enter_context(machine.running("worker", "--workers", 1))
        test = Drill(site, folder)
        eventually(lambda: site.client().get("/health")[1]["workers"] == len(hosts))

        before = [cpu(server) for server in (site.database, site.broker)]
        burst(site, site.tokens, SUBMISSIONS)
        for name, server, start in zip(
            ("PostgreSQL", "Redis"), (site.database, site.broker), before, strict=True
        ):
            yield Row(f"{name}'s processor time for one submission", (cpu(server) - start) / SUBMISSIONS)
        shares = [machine.finished() for machine in machines]
        yield Row(
            "The busier of two machines", max(shares), "jobs", sum(shares) / 2, "an even share", at_most=1.3
        )

        for number in range(SUBMISSIONS // 2):
            test.send(number)
        ip(f"link set {hosts[0]} down")
        yield Row(
            "The queue empties with one machine cut off",
            seconds(lambda: eventually(lambda: test.waiting() == 0, 300)),
        )
        ip(f"link set {hosts[0]} up")
        ip(f"link set {hosts[1]} down")
        time.sleep(1)
        yield Row("The machine that was cut off grades again", seconds(test.resumes), at_most=30)
        eventually(lambda: test.waiting() == 0, 120)
        wrong, extra = test.wrong()
        yield Row("Results lost or wrong across the cuts", wrong, "results", at_most=0)
        yield Row("Attempts spent beyond one each", abs(extra - SUBMISSIONS), "attempts", at_most=0)
        ip(f"link set {hosts[1]} up")


def run():
    # All of it in a namespace with no way out, so that no packet can leave the machine.
    command = ["unshare", "--net", sys.executable, "-m", "benchmarks.machines"]
    return [
        Row(**row) for row in json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    ]


if __name__ == "__main__":
    print(json.dumps([asdict(row) for row in measure()]))
