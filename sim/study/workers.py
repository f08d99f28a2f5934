"""Running tasks in this process or on joblib workers, with a progress bar."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

Task = TypeVar("Task")
Done = TypeVar("Done")


@dataclass(frozen=True)
class Workers:
    """`count` of None uses every core, but only for work that is worth starting them."""

    count: int | None = None
    progress: bool = False

    def for_work(self, *, heavy: bool) -> "Workers":
        if self.count is not None:
            return self
        if not heavy:
            return replace(self, count=1)
        from joblib import cpu_count

        return replace(self, count=cpu_count())

    def map(
        self, function: Callable[[Task], Done], tasks: Sequence[Task], label: str
    ) -> Iterator[Done]:
        """Each task's result, in the order in which they finish."""
        done: Iterable[Done] = map(function, tasks)
        if (self.count or 1) > 1 and len(tasks) > 1:
            from joblib import Parallel, delayed

            pool = Parallel(n_jobs=self.count, return_as="generator_unordered", max_nbytes=None)
            done = pool(delayed(function)(task) for task in tasks)
        if self.progress and len(tasks) > 1:
            from rich.console import Console
            from rich.progress import track

            done = track(done, label, total=len(tasks), console=Console(stderr=True))
        yield from done
