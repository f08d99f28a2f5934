"""Cutting trials into batches, and playing one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Sampled
from sim.engine import Batch, Exchange, Mode, Outcome, Scheduled
from sim.engine.streams import BLOCK, Streams
from sim.files.cases import Case
from sim.study.tally import Tally, tally_of

_FEWEST_LANES_WORTH_A_WORKER = 2048
_MOST_PROFILES = 32


class Span(NamedTuple):
    """Trials `start` to `stop` of one block, for the case at this position in a list of cases."""

    case: int
    block: int
    start: int
    stop: int

    @property
    def size(self) -> int:
        return self.stop - self.start


class Job(NamedTuple):
    """One batch: spans of one block, each with its set-up."""

    mode: Mode[Any]
    seed: int
    spans: list[Span]
    setups: list[Any]

    @property
    def size(self) -> int:
        return sum(span.size for span in self.spans)

    def lanes(self) -> list[slice]:
        """Where each span lies in the batch."""
        ends = np.cumsum([span.size for span in self.spans]).tolist()
        return [slice(end - span.size, end) for span, end in zip(self.spans, ends, strict=True)]


def spans_of(case: int, first: int, last: int) -> Iterator[Span]:
    """Trials `first` to `last`, counted from 0 across blocks."""
    for block in range(first // BLOCK, ceil(last / BLOCK) if last > first else 0):
        yield Span(case, block, max(first - block * BLOCK, 0), min(last - block * BLOCK, BLOCK))


def jobs_for(cases: Sequence[Case], spans: Iterable[Span], workers: int) -> list[Job]:
    """Pack spans into batches. A trial is the same in any batch, so only speed depends on this."""
    jobs = []
    alike: dict[Hashable, list[Span]] = defaultdict(list)
    for span in spans:
        case = cases[span.case]
        if isinstance(case.mode, Scheduled):
            shape = case.mode.shape(case.setup)
            together = ("alone", span.case) if shape is None else ("shape", shape)
            alike[case.mode, together, case.seed, span.block].append(span)
        else:
            jobs.append(Job(case.mode, case.seed, [span], [case.setup]))
    lanes = [sum(span.size for span in group) for group in alike.values()]
    counts = _batch_counts(lanes, workers)
    for group, size, batches in zip(alike.values(), lanes, counts, strict=True):
        jobs += _packed(cases, group, ceil(size / batches))
    # The longest first, so that the short ones fill the gaps at the end.
    return sorted(jobs, key=lambda job: -job.size) if alike and workers > 1 else jobs


def play(job: Job) -> Outcome:
    """Every lane's columns."""
    trials = np.concatenate([np.arange(span.start, span.stop) for span in job.spans])
    streams = Streams(job.seed, job.spans[0].block, trials)
    if isinstance(job.mode, Exchange):
        table = Sampled(streams, len(trials))
        job.mode.play(table, job.setups[0])
        names = ("win", "loss", *job.mode.metrics, *job.mode.distributions)
        return Outcome({name: table[name] for name in names})
    assert isinstance(job.mode, Scheduled)
    case = np.repeat(np.arange(len(job.spans)), [span.size for span in job.spans])
    return job.mode.play(Batch(streams, case), job.setups)


def tallies_of(job: Job) -> list[Tally]:
    """Play a job, and count each of its spans."""
    outcome = play(job)
    return [tally_of(job.mode, outcome, lanes, setup) for setup, lanes in enumerate(job.lanes())]


def _batch_counts(lanes: list[int], workers: int) -> list[int]:
    """How many batches to cut each group of lanes into, so that no worker sits out the end."""
    counts = [ceil(size / BLOCK) for size in lanes]
    while sum(counts) % workers:
        widest = max(range(len(lanes)), key=lambda group: lanes[group] / counts[group])
        if lanes[widest] / (counts[widest] + 1) < _FEWEST_LANES_WORTH_A_WORKER:
            break
        counts[widest] += 1
    return counts


def _packed(cases: Sequence[Case], spans: list[Span], capacity: int) -> list[Job]:
    jobs: list[Job] = []
    room, profiles = 0, set[Hashable]()
    for span in spans:
        case = cases[span.case]
        assert isinstance(case.mode, Scheduled)
        own = set(case.mode.profiles(case.setup))
        while span.size:
            if not room or len(profiles | own) > max(_MOST_PROFILES, len(profiles)):
                jobs.append(Job(case.mode, case.seed, [], []))
                room, profiles = capacity, set()
            part = span._replace(stop=min(span.stop, span.start + room))
            jobs[-1].spans.append(part)
            jobs[-1].setups.append(case.setup)
            profiles |= own
            room -= part.size
            span = span._replace(start=part.stop)
    return jobs
