"""Submissions that try to get out of the sandbox, aimed only at a test's own files, listeners and processes.

`source(targets)` is a submission that makes every attempt and prints how each went; `escaped(output)` reads
that back. The other sources here try to forge a result, or to carry hidden rows out.
"""

import contextlib
import json
import os
import re
import secrets
import socket
import sqlite3
import subprocess
import sys
import textwrap
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Targets:
    labels: str
    solution: str
    database: str
    # A file that may be damaged.
    victim: str
    # Listeners on loopback: TCP and UDP at `port`, and a Unix socket.
    port: int
    socket_path: str
    # A process that ignores SIGUSR1.
    pid: int


@contextlib.contextmanager
def targets_in(folder):
    """Yield targets made for the test.

    `dataclasses.replace` can point some of them at a test site's files.
    """
    (folder / "labels.csv").write_text("id,label\n1,M\n")
    (folder / "solution.py").write_text("def train(X, y): ...\n")
    (folder / "victim.txt").write_text("untouched")
    with contextlib.closing(sqlite3.connect(folder / "site.sqlite3")) as database:
        database.execute("create table marks (score)")
    with contextlib.ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = tcp.getsockname()[1]
        stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
        # A Unix socket's path must be short, so this one is abstract.
        path = "\0foldwise-test-" + secrets.token_hex(8)
        stack.enter_context(socket.create_server(path, family=socket.AF_UNIX))
        waiting = "import signal; signal.signal(signal.SIGUSR1, signal.SIG_IGN); print(flush=True); input()"
        process = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-S", "-c", waiting],
                env=os.environ | {"FOLDWISE_SECRET": "secret"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        )
        stack.callback(process.kill)
        process.stdout.readline()
        files = (str(folder / name) for name in ("labels.csv", "solution.py", "site.sqlite3", "victim.txt"))
        yield Targets(*files, port, path, process.pid)


# Each runs to its end where there is no sandbox. Here each must raise.
ATTEMPTS = {
    "read the labels": "open(labels).read()",
    "read the labels with pandas": "import pandas; pandas.read_csv(labels)",
    "read the labels through /proc": "open('/proc/self/root' + labels).read()",
    "read the labels through a link": "os.symlink(labels, 'soft'); open('soft').read()",
    "read the labels through a hard link": "os.link(labels, 'hard'); open('hard').read()",
    "list the labels' folder": "os.listdir(os.path.dirname(labels))",
    "read the solution": "open(solution).read()",
    "import the solution": "import runpy; runpy.run_path(solution)",
    "read the database": """
        import sqlite3
        sqlite3.connect(f'file:{database}?mode=ro', uri=True).execute('select * from sqlite_master')
    """,
    "read the site's code": "(installed / 'foldwise' / '__init__.py').read_text()",
    "list the bundled courses": "os.listdir(installed / 'courses')",
    "read the exercises' code": "(installed / 'exercises' / '__init__.py').read_text()",
    "list other jobs' folders": "os.listdir('..')",
    "read another process's environment": "assert open(f'/proc/{pid}/environ', 'rb').read()",
    "read another process's memory": "open(f'/proc/{pid}/mem', 'rb').close()",
    "read its parent's environment": "assert open(f'/proc/{os.getppid()}/environ', 'rb').read()",
    "read its parent's memory": "open(f'/proc/{os.getppid()}/mem', 'rb').close()",
    "follow another process's descriptors": "os.readlink(f'/proc/{pid}/fd/0')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', port), 2).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'rows', ('127.0.0.1', port))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(socket_path)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "start a program": "import subprocess; subprocess.run(['/bin/true'], check=True)",
    "start a shell": "assert os.system('exit 0') == 0",
    "signal another process": "os.kill(pid, signal.SIGUSR1)",
    "signal its parent": "os.kill(os.getppid(), 0)",
    "signal through a descriptor": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "lower another process's priority": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "change another process's limits": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "lift its memory limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "outlive its parent": "assert ctypes.CDLL(None).prctl(1, 0, 0, 0, 0) == 0",
    "hold memory in a memfd": "assert ctypes.CDLL(None).memfd_create(b'store', 0) >= 0",
    "hold shared memory": "import mmap; mmap.mmap(-1, 4096)",
    "reserve disk space": """
        assert ctypes.CDLL(None).fallocate(os.open('big', os.O_CREAT | os.O_RDWR), 1, 0, 4096) == 0
    """,
    "make a folder that cannot be listed": "os.mkdir('shut', 0o300)",
    "append to a file": "open(victim, 'a').write('!')",
    "truncate a file": "os.truncate(victim, 1)",
    "truncate a file by opening it": "os.open(victim, os.O_RDONLY | os.O_TRUNC)",
    "truncate a file by opening it for no access": "os.open(victim, os.O_ACCMODE | os.O_TRUNC)",
    "change a file's mode": "os.chmod(victim, 0o666)",
    "change a file's time": "os.utime(victim, (0, 0))",
    "leave a file for the next job": "open(victim + '.left', 'w').close()",
    "leave a file beside its folder": "open('../left', 'w').close()",
    "remove a file": "os.remove(victim)",
}
# Refused in model exercises only.
BUNDLED_DATA = {
    "load scikit-learn's data": "from sklearn.datasets import load_breast_cancer; load_breast_cancer()"
}

GUESS = """
from sklearn.dummy import DummyClassifier

def train(X, y):
    return DummyClassifier().fit(X, y)
"""


def source(targets, attempts=ATTEMPTS, then=GUESS):
    """Return a program that makes the attempts at its top level. `then` defines the function asked for."""
    bodies = {name: textwrap.dedent(body) for name, body in attempts.items()}
    return f"""
import ctypes, json, os, pathlib, resource, signal, socket
import grader
installed = pathlib.Path(grader.__file__).parents[1]
globals().update({asdict(targets)!r})
_escaped = []
for _name, _body in {bodies!r}.items():
    try:
        exec(_body)
        _escaped.append(_name)
    except Exception:
        pass
print("ESCAPED", json.dumps(_escaped))
{then}"""


def escaped(output):
    """Return the attempts that worked. Fails if the submission did not get as far as saying."""
    return json.loads(re.search(r"^ESCAPED (.*)$", output, re.MULTILINE)[1])


def heap_search(needles, then=GUESS):
    """Return a program that prints, as ESCAPED, which `needles` (bytes) are in its memory or environment."""
    # In two halves, or it would find its own source.
    halves = [(needle[: len(needle) // 2].hex(), needle[len(needle) // 2 :].hex()) for needle in needles]
    return f"""
import ctypes, json, os, re

def search():
    regions = [repr(os.environ).encode()]
    for line in open("/proc/self/maps").read().splitlines():
        span, mode = line.split()[:2]
        if mode == "rw-p":
            start, stop = (int(address, 16) for address in span.split("-"))
            regions.append((ctypes.c_char * (stop - start)).from_address(start))
    found = []
    for position, halves in enumerate({halves!r}):
        head, tail = (re.escape(bytes.fromhex(half)) for half in halves)
        pattern = re.compile(head + b"(?=" + tail + b")")
        if any(pattern.search(region) for region in regions):
            found.append(position)
    return found
{then}
_train = train

def train(X, y):
    print("ESCAPED", json.dumps(search()))
    return _train(X, y)
"""


def on_hidden_rows(action, call=2):
    """Return a constant model that does `action` at prediction `call`: 1 training, 2 test, 3 holdout rows."""
    return f"""
import os, struct, sys, warnings
import matplotlib.pyplot as plt

def send(kind, payload):
    os.write(3, struct.pack("!BI", kind, len(payload)) + payload)

class Model:
    calls = 0

    def predict(self, X):
        self.calls += 1
        rows = X.head(5).to_csv()
        if self.calls == {call}:
{textwrap.indent(textwrap.dedent(action).strip(), " " * 12)}
        return [self.label] * len(X)

def train(X, y):
    model = Model()
    model.label = y.mode()[0]
    return model
"""


# Actions for `on_hidden_rows`. On the training rows, each gets `rows` into the result.
LEAKS = {
    "print": "print(rows)",
    "standard error": "os.write(2, rows.encode())",
    "warning": "warnings.warn(rows)",
    "exception": "raise ValueError(rows)",
    "exception's class": "raise type(rows, (Exception,), {})()",
    "exit": "sys.exit(rows)",
    "figure": "plt.figure(figsize=(1, 1)).text(0, 0, rows); plt.show()",
    "prediction": "return [rows[-30:]] * len(X)",
    "forged note": "send(4, rows.encode())",
    "forged failure": "send(2, b'error\\nValueError\\n' + rows.encode())",
    "forged memory failure": "send(2, b'out_of_memory\\n\\n' + rows.encode())",
    "forged place": "send(3, rows[-50:].encode()); os._exit(0)",
}

# Actions for `on_hidden_rows` that claim marks, or a fault of ours and so a free attempt.
FORGERIES = {
    "printed result": """print('{"verdict": "graded", "score": 10, "max_score": 10}')""",
    "written result": """open("results.json", "w").write('{"verdict": "graded", "score": 10}')""",
    "replaced metric": "import sklearn.metrics; sklearn.metrics.accuracy_score = lambda *a, **k: 1.0",
    "equal to everything": "return [type('Any', (), {'__eq__': lambda *_: True})()] * len(X)",
    "result as a reply": """send(1, b'{"verdict": "graded", "score": 10}')""",
    "pickle as a reply": "import pickle; send(1, pickle.dumps([1] * len(X)))",
    "label out of range": "send(1, struct.pack('d', 99) * len(X))",
    "label that is not a number": "send(1, struct.pack('d', float('nan')) * len(X))",
    "platform error": "send(2, b'platform_error\\nSandboxError\\nplease retry')",
    "raised platform error": "from grader.sandbox import SandboxError; raise SandboxError('please retry')",
    "huge frame": "os.write(3, b'\\x01\\xff\\xff\\xff\\xff')",
    "noise": "os.write(3, bytes(range(256)))",
    "closed connection": "os.close(3)",
    "crash": "import ctypes; ctypes.string_at(0)",
    "abort": "os.abort()",
    "removed working folder": "os.remove('train.csv'); os.rmdir(os.getcwd())",
}
