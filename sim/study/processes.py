"""Worker processes on this machine, which may die, and must not outlive their parent."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pickle import PicklingError
from typing import Any, TypeVar

import cloudpickle
from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky.process_executor import ShutdownExecutorError, TerminatedWorkerError

from sim.engine import ScenarioError
from sim.engine.progress import checkpoint
from sim.engine.provenance import noting_plugin_lines

Task = TypeVar("Task")
Done = TypeVar("Done")

CANNOT_TRAVEL = "a plug-in holds something that cannot be sent to a worker"
_MOST_DEATHS = 3


class Cancellable(Parallel):  # type: ignore[misc]
    """Joblib stops its workers if the wait for a result raises, as it does on Ctrl-C."""

    def _wait_retrieval(self) -> bool:
        checkpoint()
        return bool(super()._wait_retrieval())


def in_processes(
    function: Callable[[Task], Done], tasks: Sequence[Task], count: int
) -> Iterator[Done]:
    """Each task's result. If a worker dies, fresh ones take over what is unfinished."""
    waiting = dict(enumerate(tasks))
    deaths = 0
    while deaths < _MOST_DEATHS:
        calls = [delayed(_numbered)(at, _Parcel((function, task))) for at, task in waiting.items()]
        try:
            for number, done in quietly_closed(_started(calls, count)):
                del waiting[number]
                yield done
        except TerminatedWorkerError:
            deaths += 1
            continue
        except RuntimeError as error:
            # Threads share the workers, so cancelling one call stops those of another too.
            if not any(isinstance(e, ShutdownExecutorError) for e in (error, error.__context__)):
                raise
            continue
        except PicklingError as error:
            raise ScenarioError(f"{CANNOT_TRAVEL}; use 1", "workers") from error
        return
    cause = f"a worker died {_MOST_DEATHS} times, perhaps for lack of memory; try fewer"
    raise ScenarioError(cause, "workers")


def quietly_closed(results: Generator[Done, None, None]) -> Iterator[Done]:
    """Joblib's results, without its advice to a reader who stops early, as Ctrl-C does."""
    try:
        for done in results:  # noqa: UP028 (`yield from` would close them first, aloud)
            yield done
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()


def _started(calls: list[Any], count: int) -> Any:
    # Joblib replaces a worker whose caches have grown large. Nothing is lost, so it need not say.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    setup = {"inner_max_num_threads": 1, "initializer": _serve, "initargs": (os.getpid(),)}
    with parallel_config("loky", **setup), _ignoring_ctrl_c():
        pool = Cancellable(count, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        return pool(calls)


class _Parcel:
    """Arrives as its contents. Joblib 1.5's own copy of cloudpickle would send plug-ins by name."""

    def __init__(self, contents: object) -> None:
        self._contents = contents

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return cloudpickle.loads, (cloudpickle.dumps(self._contents),)


def _numbered(number: int, work: tuple[Callable[[Task], Done], Task]) -> tuple[int, Done]:
    function, task = work
    with noting_plugin_lines():
        return number, function(task)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, so that none prints a traceback as it loads."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end soon after it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
