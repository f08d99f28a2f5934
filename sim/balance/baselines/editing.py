"""Changing a baselines file: whole scenarios when recording, chosen baselines when accepting."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sim.balance.baselines.file import Baseline, Guarded
from sim.balance.baselines.measuring import Runner
from sim.balance.baselines.recording import record_all
from sim.balance.baselines.subjects import Entry


class Edit(NamedTuple):
    """An entry, and its baseline from now on: None if it is removed."""

    entry: Entry
    recorded: Baseline | None


def rerecorded(
    entries: Sequence[Entry], scenarios: Iterable[Guarded], run: Runner
) -> tuple[list[Edit], list[str]]:
    """Record each entry that still has a match-up. `scenarios` are those of the file as it is."""
    replaced = {(entry.guarded.file, entry.current.key) for entry in entries}
    kept = [b for each in scenarios for b in each.baselines if (each.file, b.key) not in replaced]
    wanted = [(entry.guarded, entry.subject) for entry in entries if entry.subject]
    baselines, warnings = record_all(wanted, kept, run)
    fresh = iter(baselines)
    return [Edit(entry, next(fresh) if entry.subject else None) for entry in entries], warnings


def with_edits(scenarios: Iterable[Guarded], edits: Sequence[Edit]) -> tuple[Guarded, ...]:
    """Each baseline stays where it was, and new ones follow. An emptied scenario goes."""
    listed = {each.file: each for each in scenarios}
    baselines = {file: {b.key: b for b in each.baselines} for file, each in listed.items()}
    for entry, recorded in edits:
        if recorded:
            baselines[entry.guarded.file][recorded.key] = recorded
        else:
            baselines[entry.guarded.file].pop(entry.current.key)
    return tuple(
        listed[file].model_copy(update={"baselines": tuple(own.values())})
        for file, own in sorted(baselines.items())
        if own
    )
