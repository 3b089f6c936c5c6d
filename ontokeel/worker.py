"""A process that runs functions one at a time, and that may crash or be killed at no risk.

`multiprocessing` does not serve: its pools cannot tell which task killed a process, and it starts
none inside a Dask worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar

from kg.errors import OntokeelError
from ontokeel.tuning import collect_seldom

_T = TypeVar("_T")
_replies: IO[bytes] | None = None


class CrashError(Exception):
    """The function ended its process, or failed in a way that no message was written for."""


class Worker:
    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **path, **(environment or {})},
        )
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def call(
        self, function: Callable[..., _T], *arguments: Any, told: Callable[..., None] | None = None
    ) -> _T:
        """`told` is given what the function passes to `tell`."""
        self.start(function, *arguments)
        outcome: _T = self.outcome(told=told)
        return outcome

    def start(self, function: Callable[..., Any], *arguments: Any) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            pickle.dump((function, arguments), self._process.stdin)
            self._process.stdin.flush()

    def outcome(self, seconds: float | None = None, told: Callable[..., None] | None = None) -> Any:
        """Raises `TimeoutError` after so many seconds without a word. The function runs on."""
        while True:
            try:
                kind, content = self._messages.get(timeout=seconds)
            except Empty:
                raise TimeoutError from None
            if kind == "returned":
                return content
            if kind != "told":
                raise (OntokeelError if kind == "refused" else CrashError)(content)
            if told:
                told(*content)

    def give_way(self) -> None:
        """Let other processes have the cores first. It cannot be taken back."""
        with suppress(AttributeError, OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(replies))
        code = self._process.wait()
        ending = f"exit code {code}" if code >= 0 else signal.Signals(-code).name
        self._messages.put(("crashed", f"the process ended with {ending}"))


def tell(*content: Any) -> None:
    """Within a worker: pass something to the caller while the function runs on."""
    _reply("told", content)


def _reply(kind: str, content: Any) -> None:
    assert _replies
    _replies.write(pickle.dumps((kind, content)))
    _replies.flush()


def _serve() -> None:
    global _replies
    collect_seldom()
    # Ctrl-C is for the caller, and whatever a library prints must not mix with the replies.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_take_calls, args=[calls], daemon=True).start()
    while True:
        function, arguments = calls.get()
        try:
            _reply("returned", function(*arguments))
        except OntokeelError as error:
            _reply("refused", str(error))
        except Exception as error:
            _reply("crashed", "".join(traceback.format_exception_only(error)).strip())


def _take_calls(calls: SimpleQueue[Any]) -> None:
    """The pipe closes when the caller dies, and then so does this process, even in mid-call."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)
