"""The baselines file. docs/reference/baselines.md describes it."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, FiniteFloat, model_validator

from sim.balance.baselines.statistics import Reading
from sim.engine import Model, Number, OneOf, ScenarioError
from sim.files.checking import RATES
from sim.files.document import Origin
from sim.files.settings import Seed
from sim.files.text import read_text
from sim.files.validation import validated
from sim.files.writing import write_text

FORMAT = 1
DEFAULT_TOLERANCE = 0.01
DEFAULT_MARGIN = 0.02  # how far the default shift lies beyond the tolerance
_MAX_BYTES = 200_000_000
_LISTS_IN_BLOCKS = ("scenarios", "baselines")

Count = Annotated[int, Field(ge=1, le=10**12)]
FileName = Annotated[str, Field(pattern=r"^[^\x00]+$")]
Key = tuple[frozenset[tuple[str, str]], tuple[str, ...]]


def key_of(cell: dict[str, str], pairing: tuple[str, ...]) -> Key:
    """What tells a scenario's baselines apart. The order of the sweep's axes plays no part."""
    return frozenset(cell.items()), pairing


class Baseline(Model):
    """The result of one match-up. `trials` and `seed` are None if it is exact."""

    name: str
    cell: dict[str, str] = Field(default_factory=dict)
    pairing: tuple[str, ...] = ()
    trials: Count | None = None
    seed: Seed | None = None
    metrics: dict[str, FiniteFloat]
    spreads: dict[str, Annotated[FiniteFloat, Field(ge=0)]] = Field(default_factory=dict)
    inputs: dict[str, Any]

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        for metric in RATES:
            if not 0 <= self.metrics.get(metric, -1) <= 1:
                raise ScenarioError("expected a rate from 0 to 1", f"metrics.{metric}")
        if self.trials and self.seed is None:
            raise ScenarioError("a sampled result needs its seed", "seed")
        if self.trials and set(self.spreads) != set(self.metrics).difference(RATES):
            raise ScenarioError("expected one for each metric that is not a rate", "spreads")
        return self

    @property
    def key(self) -> Key:
        return key_of(self.cell, self.pairing)

    def reading(self, metric: str) -> Reading:
        return Reading(self.metrics[metric], self.trials, self.spreads.get(metric))


class Guarded(Model):
    """A scenario file, how it is run and judged, and its baselines."""

    file: FileName
    set: tuple[tuple[str, Any], ...] = ()
    method: Annotated[str, OneOf("auto", "exact", "monte_carlo")]
    tolerance: Annotated[Number, Field(ge=0, lt=1)]
    shift: Annotated[Number, Field(gt=0)]
    trials: Count | None = None
    seed: Seed | None = None
    baselines: tuple[Baseline, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.shift > 1:
            cause = f"expected at most 1, not {self.shift:g}. Three points are written 0.03."
            raise ScenarioError(cause, "shift")
        if self.shift <= self.tolerance:
            cause = (
                f"the shift to catch must be more than the tolerance, {self.tolerance:g}. "
                f"To catch {self.shift:g}, give a lower `tolerance` too."
            )
            raise ScenarioError(cause, "shift")
        if len({baseline.key for baseline in self.baselines}) < len(self.baselines):
            raise ScenarioError("a baseline is listed twice", "baselines")
        return self


class Baselines(Model):
    """The whole file. Plug-ins belong to all of it, since what they register is global."""

    format: Count
    plugins: tuple[FileName, ...] = ()
    scenarios: tuple[Guarded, ...] = ()

    @model_validator(mode="after")
    def _lists_each_scenario_once(self) -> Self:
        if len({guarded.file for guarded in self.scenarios}) < len(self.scenarios):
            raise ScenarioError("a scenario is listed twice", "scenarios")
        return self


def read_baselines(path: Path) -> Baselines:
    """A blank file holds no scenarios."""
    origin, text = Origin(str(path)), read_text(path, _MAX_BYTES)
    if not text.strip():
        return Baselines(format=FORMAT)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        conflict = " It holds an unresolved merge conflict." if "\n<<<<<<<" in text else ""
        raise origin.error(f"not a baselines file, which is JSON: {error}.{conflict}") from None
    if not isinstance(data, dict) or "game" in data or type(data.get("format")) is not int:
        raise origin.error("not a baselines file: `sim baseline record` writes those")
    if data["format"] > FORMAT:
        newer = f"format {data['format']} needs a newer skirmish-sim; this one reads {FORMAT}"
        raise origin.error(newer, "format")
    try:
        return validated(Baselines, data)
    except ScenarioError as error:
        raise ScenarioError(p._replace(file=str(path)) for p in error.problems) from None


def write_baselines(path: Path, baselines: Baselines) -> None:
    data = baselines.model_dump(mode="json", exclude_defaults=True)
    write_text(path.resolve(), "\n".join(_lines(data)) + "\n")


def stored_path(file: Path, baselines: Path) -> str:
    """A file as the baselines name it: from their own folder, with forward slashes."""
    absolute = file.parent.resolve() / file.name
    try:
        return Path(os.path.relpath(absolute, baselines.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return absolute.as_posix()


def real_path(stored: str, baselines: Path) -> Path:
    folder = baselines.resolve().parent if baselines.is_symlink() else baselines.parent
    return folder / stored


def _lines(block: dict[str, Any], indent: str = "", end: str = "") -> Iterator[str]:
    """JSON with a line for each field, metric and section of the inputs."""
    inner = indent + "  "
    yield indent + "{"
    for (name, value), comma in _with_commas(list(block.items())):
        if name in _LISTS_IN_BLOCKS:
            yield f'{inner}"{name}": ['
            for item, more in _with_commas(value):
                yield from _lines(item, inner + "  ", more)
            yield f"{inner}]{comma}"
        elif name in ("metrics", "inputs"):
            yield f'{inner}"{name}": {{'
            for (part, item), more in _with_commas(list(value.items())):
                yield f"{inner}  {_json(part)}: {_json(item)}{more}"
            yield f"{inner}}}{comma}"
        else:
            yield f'{inner}"{name}": {_json(value)}{comma}'
    yield indent + "}" + end


def _with_commas(items: list[Any]) -> Iterator[tuple[Any, str]]:
    return ((item, "," * (at < len(items))) for at, item in enumerate(items, start=1))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
