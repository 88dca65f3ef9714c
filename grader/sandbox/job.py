"""The supervisor's side of one child: it sends requests, reads what comes back and enforces the limits.

All that comes back is untrusted. Whatever the child does ends in a reply or in `Stopped`.
"""

import builtins
import os
import pickle
import select
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import NoReturn

from grader.sandbox import caps, turns
from grader.sandbox.errors import Failure, SandboxError, Stopped
from grader.sandbox.launcher import Child
from grader.sandbox.transcript import Transcript, clean
from grader.sandbox.usage import LinuxMeter, Meter, Usage
from grader.sandbox.wire import FRAME, Kind
from grader.schema import Limits

POLL_SECONDS = 0.04
RECEIVE_BYTES = 1 << 16
# Floods past these would cost the supervisor more than they cost the child.
MOST_FRAMES = 300_000
MOST_OUTPUT = 16 * caps.MB
# Sleep may last this much longer than the CPU time that is allowed.
SLEEP_MARGIN_SECONDS = 0.5

EXCEPTIONS = {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}
GARBLED = "The code interfered with its connection to the grader."


def request(task: str, *arguments: object) -> bytes:
    """Return a call of `task`, which is "module.function" under `grader.inside`."""
    return pickle.dumps((task, arguments), protocol=5)


class Job:
    def __init__(self, child: Child, limits: Limits, room: int) -> None:
        self.child, self.limits = child, limits
        self.transcript = Transcript()
        self._meter = LinuxMeter(child.pid, child.scratch) if child.server.confined else Meter()
        self._meter.limit(limits.memory_mb * caps.MB + room)
        self._cpu_at_start = self._cpu_at_end = self._meter.read().cpu_seconds
        self._scratch_allowed = caps.SCRATCH_BYTES
        self._listening = True
        self._inbox = bytearray()
        self._frames = self._printed = 0
        self._place, self._place_since = "", time.monotonic()
        self._time_at: Counter[str] = Counter()
        self._checked = time.monotonic()
        self._events = select.poll()
        self._events.register(child.output, select.POLLIN)
        self._turn, self._sleep = turns.current_turn(), turns.current_sleep()
        self._niceness = 0
        self._counted = self._cpu_at_start + self._sleep.seconds
        self._count_in_turn(self._cpu_at_start)

    @property
    def alive(self) -> bool:
        return not self.child.ended

    @property
    def cpu_seconds(self) -> float:
        return (self._meter.read().cpu_seconds if self.alive else self._cpu_at_end) - self._cpu_at_start

    def place(self, name: str, content: bytes) -> None:
        """Put a file in the working folder. Only for use before any untrusted code has run."""
        try:
            # Writing through a link would change the exercise's file for every job.
            (self.child.scratch / name).unlink(missing_ok=True)
            (self.child.scratch / name).write_bytes(content)
        except OSError as error:
            raise SandboxError(f"Could not write {name} for the sandbox: {error}") from error
        self._scratch_allowed += len(content)

    def meet_hidden_data(self) -> None:
        """Call before sending anything hidden. From here on, cancelling the work costs an attempt."""
        if self._turn:
            self._turn.meet_hidden_data()

    def stop_listening(self) -> None:
        """Meet hidden data, and keep no text or figure from the child from here on."""
        self.meet_hidden_data()
        self._read_output()
        self._listening = False
        self._time_at.clear()

    def ask(self, message: bytes, *, seconds: float | None = None, most: int = caps.VALUE_BYTES) -> bytes:
        """Return the reply, of at most `most` bytes, within `seconds` of CPU or what is left of the limit."""
        used = self.cpu_seconds
        seconds = self.limits.cpu_seconds - used if seconds is None else seconds
        timer = _Timer(self._cpu_at_start + used, seconds, self._sleep, self.limits.cpu_seconds)
        unsent = self._send(memoryview(message))
        while (reply := self._take_reply(most)) is None:
            self._events.register(self.child.channel, select.POLLIN | (select.POLLOUT if unsent else 0))
            for descriptor, event in self._events.poll(POLL_SECONDS * 1000):
                if descriptor == self.child.output:
                    self._read_output()
                elif event == select.POLLOUT:
                    unsent = self._send(unsent)
                    timer.note_progress()
                elif self._receive() == RECEIVE_BYTES:
                    timer.note_progress()
            if time.monotonic() - self._checked >= POLL_SECONDS:
                self._check(timer)
        self._read_output()
        if unsent:
            self.stop("error", GARBLED)
        if reply[0] == Kind.FAILED:
            raise self._failure(reply[1])
        return reply[1]

    def stop(self, verdict: Failure, message: str) -> NoReturn:
        self._cpu_at_end = self._meter.read().cpu_seconds
        self.child.end()
        self._read_output()
        raise Stopped(verdict, message)

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[self.child.channel.send(unsent) :]
        except BlockingIOError:
            return unsent
        except ConnectionError:
            self._died()

    def _receive(self) -> int:
        try:
            data = self.child.channel.recv(RECEIVE_BYTES)
        except ConnectionError:
            data = b""
        if not data:
            self._died()
        self._inbox += data
        return len(data)

    def _take_reply(self, most: int) -> tuple[int, bytes] | None:
        while len(self._inbox) >= FRAME.size:
            kind, length = FRAME.unpack_from(self._inbox)
            if length > (most if kind == Kind.DONE else caps.FIGURE_BYTES) or self._frames > MOST_FRAMES:
                self.stop("error", GARBLED)
            if len(self._inbox) < (end := FRAME.size + length):
                break
            payload = bytes(self._inbox[FRAME.size : end])
            del self._inbox[:end]
            self._frames += 1
            match kind:
                case Kind.DONE | Kind.FAILED:
                    self._reach("")
                    return kind, payload
                case Kind.AT | Kind.NOTE | Kind.FIGURE if not self._listening:
                    pass
                case Kind.AT:
                    self._reach(clean(payload, 60))
                case Kind.NOTE:
                    self.transcript.add_note(payload)
                case Kind.FIGURE:
                    self.transcript.add_figure(payload)
                case _:
                    self.stop("error", GARBLED)
        return None

    def _read_output(self) -> None:
        if self._printed > MOST_OUTPUT:
            return
        try:
            data = os.read(self.child.output, caps.MB)
        except BlockingIOError:
            return
        if self._listening:
            self.transcript.add_output(data)
        self._printed += len(data) or MOST_OUTPUT + 1
        if self._printed > MOST_OUTPUT:
            # The pipe is closed, or flooded: its writer then blocks until it runs out of time.
            self._events.unregister(self.child.output)

    def _reach(self, place: str) -> None:
        now = time.monotonic()
        if self._listening:
            self._time_at[self._place] += int((now - self._place_since) * 1000)
        self._place, self._place_since = place, now

    def _check(self, timer: "_Timer") -> None:
        usage = self._meter.read()
        # A dead child's last words are read first. One whose other threads live on cannot be measured.
        if usage.state == "Z" and (usage.threads > 1 or not self._events.poll(0)):
            self._died()
        if usage.threads > caps.THREADS:
            self.stop("error", f"The code started more than {caps.THREADS} threads.")
        if self._meter.scratch_used() > self._scratch_allowed:
            self.stop(
                "error",
                f"The code wrote more than its folder may hold: {caps.SCRATCH_BYTES // caps.MB} MB, in "
                f"{caps.SCRATCH_ENTRIES:,} files and folders, {caps.SCRATCH_DEPTH} deep.",
            )
        if overrun := timer.overrun(usage, self._meter):
            self._reach("")
            place = self._time_at.most_common(1)[0][0] if self._time_at else ""
            where = f" Most of the time went on {place}." if place else ""
            limit = f"(the limit is {self.limits.cpu_seconds:g} s in all)"
            self.stop("timeout", f"{overrun} {limit}.{where} Is there a loop that never ends?")
        self._count_in_turn(usage.cpu_seconds)
        self._checked = time.monotonic()

    def _count_in_turn(self, cpu_seconds: float) -> None:
        if not self._turn:
            return
        before, self._counted = self._counted, cpu_seconds + self._sleep.seconds
        self._turn.spend(max(0, self._counted - before))
        if self._niceness != self._turn.niceness:
            self._niceness = self._turn.niceness
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.child.pid, os.nice(0) + self._niceness)

    def _died(self) -> NoReturn:
        # It cannot signal itself, we have not killed it, and its own memory limit only refuses requests.
        if self._meter.read().exit_status == signal.SIGKILL:
            raise SandboxError(
                "The process was killed from outside, or because the machine is short of memory."
            )
        where = f" in {self._place}" if self._listening and self._place else ""
        self.stop(
            "error", f"Python stopped abruptly{where}, as it does after os._exit() or a library's crash."
        )

    def _out_of_memory(self) -> str:
        return f"The code ran out of memory (the limit is {self.limits.memory_mb:,} MB)."

    def _failure(self, payload: bytes) -> Stopped:
        verdict, _, rest = clean(payload, caps.MESSAGE_CHARACTERS).partition("\n")
        exception, _, message = rest.partition("\n")
        if not self._listening:
            message = ""
        if verdict == "out_of_memory":
            return Stopped("out_of_memory", f"{self._out_of_memory()}\n{message}".strip())
        exception = exception if exception in EXCEPTIONS else ""
        return Stopped("invalid" if verdict == "invalid" else "error", message, exception)


class _Timer:
    """The limits of one request. Waiting for a core counts in none, so a busy machine changes no verdict."""

    def __init__(self, cpu_now: float, seconds: float, sleep: turns.Sleep, whole_limit: float) -> None:
        self.seconds, self.sleep = seconds, sleep
        self.cpu_at_start = self.cpu = cpu_now
        self.started = self.seen = time.monotonic()
        self.was_asleep = False
        # Sleep has the same limits as CPU time: this request's, and the whole job's.
        self.most_sleep = max(sleep.seconds, min(sleep.seconds + seconds, whole_limit) + SLEEP_MARGIN_SECONDS)

    def note_progress(self) -> None:
        """Note that a long message is passing, so the child may only be waiting for us."""
        self.was_asleep = False

    def overrun(self, usage: Usage, meter: Meter) -> str:
        """Return which limit has been passed, if any has."""
        now, is_asleep = time.monotonic(), meter.is_asleep(usage)
        if is_asleep and self.was_asleep:
            # If we were held up ourselves, the child may only have been waiting for us.
            self.sleep.seconds += max(
                0, min(now - self.seen, 5 * POLL_SECONDS) - (usage.cpu_seconds - self.cpu)
            )
        self.cpu, self.seen, self.was_asleep = usage.cpu_seconds, now, is_asleep
        if self.cpu - self.cpu_at_start > self.seconds:
            return "The code ran out of CPU time"
        # This stops sleep that the checks miss.
        beyond = now - self.started - (10 * self.seconds + 20)
        if self.sleep.seconds > self.most_sleep or (beyond > 0 and beyond > meter.waited_for_a_core()):
            return "The code waited or slept for too long"
        return ""
