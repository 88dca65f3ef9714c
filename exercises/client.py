"""Foldwise's client for Jupyter and Colab. It needs only Python 3.10, and never stores your token.

import foldwise_client
foldwise_client.connect("https://SITE/courses/COURSE/assignments/ASSIGNMENT/exercises/EXERCISE/")
foldwise_client.run()     # Try this notebook on the site, for free.
foldwise_client.submit()  # Hand it in.
"""

import builtins
import getpass
import importlib
import io
import json
import os
import re
import secrets
import sys
import time
import zipfile
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from grader.runs.encoding import encode
from grader.runs.values import Comparison, decode, show

# A notebook that was saved this recently is taken to be up to date.
FRESH_SECONDS = 10
# Longer than Jupyter waits before it saves by itself.
SAVE_SECONDS = 130
RETRY_PAUSES = (1, 2, 4, 8, 15, 30)


class FoldwiseError(Exception):
    def _render_traceback_(self) -> list[str]:
        """Make Jupyter show the message alone."""
        return [str(self)]


class _Exercise:
    """An exercise on a site, and the token that this kernel has been given for it."""

    def __init__(self, page: str) -> None:
        address = urlsplit(page)
        self.page, self.site = page, f"{address.scheme}://{address.netloc}"
        self.path = address.path.rstrip("/")
        self.folder = Path.cwd()
        self._token = ""

    def call(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        """Return the API's answer, trying again after a passing fault."""
        request = Request(f"{self.site}/api{path}", body, headers or {})
        request.add_unredirected_header("Authorization", f"Bearer {self._ask_for_token()}")
        for pause in (*RETRY_PAUSES, None):
            try:
                with urlopen(request, timeout=120) as answer:
                    return answer.read()
            except HTTPError as error:
                reason = self._refusal(error)
                if error.code < 500:
                    raise FoldwiseError(reason) from None
            except (OSError, HTTPException) as error:
                reason = f"{self.site} did not answer: {getattr(error, 'reason', error)}."
            if pause:
                print(f"{reason} Trying again in {pause} s.")
                time.sleep(pause)
        raise FoldwiseError(f"{reason} See {self.page} for what has arrived.")

    def send(self, path: str, name: str, content: bytes, practice: bool = False) -> dict[str, Any]:
        boundary, name = secrets.token_hex(16), re.sub(r'["\r\n]', "_", name)
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = f'{field}"practice"\r\n\r\n{practice}\r\n{field}"file"; filename="{name}"\r\n\r\n'
        # With the key, an upload that is repeated counts once.
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}", "Idempotency-Key": boundary}
        body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
        return json.loads(self.call(f"{self.path}/{path}", body, headers))

    def wait_for(self, path: str, sent: dict[str, Any]) -> dict[str, Any]:
        while sent["state"] != "done":
            time.sleep(sent["ask_again_ms"] / 1000)
            sent = json.loads(self.call(f"/{path}/{sent['id']}"))
        return sent

    def _ask_for_token(self) -> str:
        question = f"Make a token at {self.site}/account/ and paste it here: "
        token = (self._token or os.environ.get("FOLDWISE_TOKEN") or getpass.getpass(question)).strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise FoldwiseError(f"That is not a token. Make one at {self.site}/account/.")
        self._token = token
        return token

    def _refusal(self, error: HTTPError) -> str:
        if error.code == 401:
            self._token = ""
            return f"The site does not know that token. Make one at {self.site}/account/ and run this again."
        if error.headers.get_content_type() == "application/json":
            return json.load(error)["message"]
        return f"{self.site} answered {error.code} {error.reason}."


_exercise: _Exercise | None = None


def connect(page: str, files: Sequence[str] = ()) -> None:
    """Name the exercise by its page's address. If any of `files` is missing, download what is missing."""
    global _exercise
    if not (_exercise and _exercise.page == page):
        _exercise = _Exercise(page)
    if all(Path(name).exists() for name in files):
        return
    with zipfile.ZipFile(io.BytesIO(_exercise.call(f"{_exercise.path}/starter.zip"))) as archive:
        for member in archive.infolist():
            member.filename = member.filename.partition("/")[2]
            if member.filename.partition("/")[0] in files and not Path(member.filename).exists():
                archive.extract(member)
    print(f"Downloaded {', '.join(files)}.")


def check(cases: Sequence[dict[str, Any]], **comparison: Any) -> None:
    """Try a function's visible cases here, and compare as the site does."""
    names = dict(sys._getframe(1).f_globals)
    passed = 0
    for case in cases:
        for alias, library in (("np", "numpy"), ("pd", "pandas")):
            if re.search(rf"\b{alias}\.\w+\(", case["call"]):
                names[alias] = importlib.import_module(library)
        failure = _failure(case, names, Comparison(**comparison))
        passed += not failure
        print(f"{'Failed' if failure else 'Passed'}  {case['call'][:200]}")
        for line in filter(None, (failure, failure and case.get("hint") and f"Hint: {case['hint']}")):
            print(f"        {line}")
    print(f"{passed} of {len(cases)} visible cases passed.")


def run(file: str | None = None) -> None:
    """Try this notebook, or a file, on the site. It uses nothing hidden, and costs no attempt."""
    exercise = _connected()
    print(*_report(exercise.wait_for("runs", exercise.send("runs", *_work(exercise, file)))), sep="\n")


def submit(file: str | None = None, practice: bool = False) -> None:
    """Hand in this notebook, or a file. After the deadline, `practice=True` scores it for no credit."""
    exercise = _connected()
    sent = exercise.send("submissions", *_work(exercise, file), practice)
    print(f"Received{'' if sent['counts'] else ' for practice'}: {exercise.site}/submissions/{sent['id']}/")
    print(*_report(exercise.wait_for("submissions", sent)), sep="\n")


def _connected() -> _Exercise:
    if _exercise is None:
        raise FoldwiseError("First run the cell that calls foldwise_client.connect.")
    return _exercise


def _failure(case: dict[str, Any], names: dict[str, Any], comparison: Comparison) -> str:
    wanted = getattr(builtins, case["raises"]) if "raises" in case else ()
    try:
        returned = decode(encode(eval(case["call"], names)))
    except Exception as error:
        is_unwritten = type(error) is NotImplementedError is not wanted
        return "" if isinstance(error, wanted) and not is_unwritten else f"{type(error).__name__}: {error}"
    if wanted:
        return f"Expected it to raise {case['raises']}, got {show(returned)}."
    return comparison.difference(decode(case["returns"]), returned)


def _work(exercise: _Exercise, file: str | None) -> tuple[str, bytes]:
    """Return the name and content of what is to be sent."""
    if file is None and "google.colab" in sys.modules:
        live = importlib.import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=120)
        if not live:
            raise FoldwiseError(
                f"Colab did not give the notebook. Download it, and upload it at {exercise.page}"
            )
        return "notebook.ipynb", json.dumps(live["ipynb"]).encode()
    path = Path(file) if file else _own_notebook(exercise)
    if not path.is_file():
        raise FoldwiseError(f"There is no file {path} in {Path.cwd()}.")
    if path.name == _open_notebook() or (file is None and _open_notebook()):
        _wait_for_save(path)
    print(
        f"Sending {path.name} as it was saved at {time.strftime('%X', time.localtime(path.stat().st_mtime))}."
    )
    return path.name, path.read_bytes()


def _open_notebook() -> str:
    """Return the name of the notebook that VS Code or Jupyter has open in this kernel, if it says."""
    in_vs_code = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", "")
    return Path(in_vs_code or os.environ.get("JPY_SESSION_NAME", "")).name


def _own_notebook(exercise: _Exercise) -> Path:
    if (named := exercise.folder / _open_notebook()).is_file():
        return named
    found = [path for path in exercise.folder.glob("*.ipynb") if exercise.path.encode() in path.read_bytes()]
    if len(found) != 1:
        names = " or ".join(sorted(path.name for path in found)) or "your notebook"
        raise FoldwiseError(f'Say which file to send ({names}), as in foldwise_client.submit("mine.ipynb").')
    return found[0]


def _wait_for_save(path: Path) -> None:
    """Wait until the open notebook is saved, because only its file can be read from here."""
    saved = path.stat().st_mtime
    if time.time() - saved < FRESH_SECONDS:
        return
    print("Save the notebook now (Ctrl+S, or Cmd+S on a Mac), so that your latest work is sent.", flush=True)
    deadline = time.monotonic() + SAVE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.2)
        if path.stat().st_mtime != saved:
            # Let the writing finish.
            time.sleep(0.5)
            return
    raise FoldwiseError(f"{path.name} was not saved, so nothing was sent. Save it and run this cell again.")


def _report(result: dict[str, Any]) -> Iterator[str]:
    for key, label in (("score", "Score"), ("provisional_score", "Provisional score")):
        if result["verdict"] == "graded" and result[key] is not None:
            yield f"{label}: {round(result[key], 2):g} of {result['max_score']:g}"
            break
    yield from filter(None, (result["message"], *result["notes"]))
    for number, case in enumerate(result["cases"], 1):
        if case["outcome"] != "passed":
            yield f"Failed  {case['call'] or f'case {number}, which is hidden'}"
            yield from _details(case)
    for question in result.get("questions", ()):
        passed = sum(test["outcome"] == "passed" for test in question["tests"])
        is_scored = result["score"] is not None
        points = f", {round(question['earned'], 2):g} of {question['points']:g} points" * is_scored
        yield f"{question['name']}: {passed} of {len(question['tests'])} tests passed{points}"
        for test in question["tests"]:
            yield from _details(test)
    for part, criteria in result["criteria"].items():
        for criterion in (each for each in criteria if each["value"] is not None):
            yield "{label} ({part} rows): {value:.4g}, goal {threshold:g}".format(part=part, **criterion)


def _details(test: dict[str, Any]) -> Iterator[str]:
    lines = [*test["detail"].splitlines(), *[f"Hint: {test['hint']}"] * bool(test["hint"])]
    return (f"        {line}" for line in lines)
