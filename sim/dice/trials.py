"""The table that a rule works on, whichever evaluator is behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.dice.die import Die

Column: TypeAlias = NDArray[Any]
Value: TypeAlias = Any  # a column, or one number or truth value that holds for every row
Tally: TypeAlias = Callable[[Column], Value]
Event: TypeAlias = dict[str, Any]
Events: TypeAlias = list[Event] | Callable[[Event], None] | None  # where a replay's events go
P = ParamSpec("P")

MAX_DICE = 250  # sampled counts are bytes
_ZERO = np.int32(0)
_LARGEST = 2**31 - 1
_COLUMN_TYPES = (np.dtype(np.int32), np.dtype(bool))


class RuleError(Exception):
    """A rule misused the table, or asked for more than the limits allow."""


class TooManyStates(RuleError):
    """Exact odds would need too much time or memory. Sampling still works."""


class Pool(NamedTuple):
    """One roll, with its tallies worked out for each face."""

    name: str
    die: Die
    count: Value
    scores: dict[str, Column]  # column name -> (faces, 1 or rows)
    keep: int  # 0 keeps every die, n the highest n, -n the lowest n


class Trials(ABC):
    """Named columns of whole numbers or truth values, with a row for each trial or state.

    Read and write a column as `t.hits` or `t["hits"]`. `roll`, `pick`, `when` and `repeat` may
    change the number of rows, so a local array does not survive them: keep it in a column.
    """

    __slots__ = ("_columns", "_record", "_rows")
    _columns: dict[str, Column]
    _record: Callable[[Event], None] | None
    _rows: int

    def __init__(self, rows: int, events: Events = None) -> None:
        self._columns = {}
        self._rows = rows
        self._record = events.append if isinstance(events, list) else events

    def __len__(self) -> int:
        return self._rows

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Column:
        try:
            return self._columns[name]
        except KeyError:
            raise RuleError(f"the column {name!r} was read before it was set") from None

    def __getattr__(self, name: str) -> Column:
        if name[0] == "_":
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Value) -> None:
        if name[0] == "_":
            object.__setattr__(self, name, value)
        elif name in _METHODS:
            raise RuleError(f"{name!r} is a method of the table: write t[{name!r}] instead")
        else:
            self[name] = value

    def __setitem__(self, name: str, value: Value) -> None:
        if (
            type(value) is np.ndarray
            and value.shape == (self._rows,)
            and value.dtype in _COLUMN_TYPES
        ):
            if value is not self._columns.get(name):
                self._columns[name] = value.copy()  # so that `t.a = t.b; t.a += 1` leaves b alone
            return
        if type(value) is bool or (type(value) is int and abs(value) <= _LARGEST):
            self._columns[name] = column = np.empty(self._rows, _COLUMN_TYPES[type(value) is bool])
            column.fill(value)
            return
        values = self._whole(value, f"the column {name!r}")
        extremes = (values.min(), values.max()) if values.itemsize > 2 else ()
        if any(abs(int(extreme)) > _LARGEST for extreme in extremes):
            raise RuleError(f"the column {name!r} cannot hold values beyond {_LARGEST:,}")
        column = np.empty(self._rows, bool if values.dtype.kind == "b" else np.int32)
        column[...] = values
        self._columns[name] = column

    def drop(self, *names: str) -> None:
        """Forget columns that are no longer needed, which keeps exact tables small."""
        for name in names:
            self._columns.pop(name, None)

    def roll(
        self,
        name: str,
        die: Die,
        count: Value = 1,
        /,
        *,
        highest: int | None = None,
        lowest: int | None = None,
        **tallies: Tally,
    ) -> None:
        """Roll `count` dice in each row, and add up what each tally makes of their faces.

        A tally maps a face to a number or a truth value, and may compare it with a column. The
        sum is added to the column of that name, which starts at 0 if it is new. A mask serves
        as a count. A count below 1 rolls nothing. `highest` or `lowest` keeps only so many dice.
        `name` labels the roll in a replay, and keys its random stream.
        """
        if highest is not None and lowest is not None:
            raise RuleError(f"the roll {name!r} keeps the highest dice or the lowest, not both")
        if (highest if lowest is None else lowest) is not None and (highest or lowest or 0) < 1:
            raise RuleError(f"the roll {name!r} must keep at least one die")
        counts = np.maximum(self._whole(count, f"the count of {name!r}"), _ZERO)
        most = int(counts.max() if counts.ndim else counts)
        if most > MAX_DICE:
            raise RuleError(f"the roll {name!r} needs {most} dice; the limit is {MAX_DICE}")
        for column in tallies:
            if column not in self._columns:
                self._columns[column] = np.zeros(self._rows, np.int32)
        if most:
            scores = {column: self._score(name, die, tally) for column, tally in tallies.items()}
            self._roll(Pool(name, die, counts, scores, highest or -(lowest or 0)), most)

    def pick(self, name: str, weights: Mapping[str, Value], into: str) -> None:
        """Choose one label in each row, in proportion to its whole-number weight.

        The column `into` gets the label's position, or -1 in rows where every weight is 0.
        """
        stacked = np.zeros((len(weights), self._rows), np.int64)
        for row, weight in zip(stacked, weights.values(), strict=True):
            row[:] = self._whole(weight, f"a weight of {name!r}")
        if (stacked < 0).any():
            raise RuleError(f"a weight of {name!r} is negative")
        if stacked.any():
            self._pick(name, list(weights), stacked, into)
        else:
            self[into] = -1

    def when(
        self,
        condition: Value,
        rule: Callable[Concatenate["Trials", P], object],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Apply `rule(t, *args)` only to the rows where `condition` holds.

        A column that the rule creates is 0 in the other rows. If no row qualifies the rule is
        not called, so set first any column that is read afterwards.
        """
        mask = self._whole(condition, "a condition").astype(bool)
        if mask.all():
            rule(self, *args, **kwargs)
        elif mask.any():
            self._within(mask, lambda: rule(self, *args, **kwargs))

    @abstractmethod
    def repeat(
        self, attempt: Callable[["Trials"], object], until: Callable[["Trials"], Value]
    ) -> None:
        """Make `attempt` afresh until it is decided. An undecided attempt leaves no trace.

        Rows that can never be decided keep one undecided attempt. Sampling cannot tell never
        from rarely, so it gives up after 1,000 attempts.
        """

    @property
    def narrating(self) -> bool:
        """Whether `log` records anything: only in a replay, which has a single row."""
        return self._record is not None

    def log(self, event: str, text: str = "", /, *, where: Value = True, **fields: Any) -> None:
        """Record an event for a replay. `text` is a template over `fields`: "{unit} strikes"."""
        if self._record is None or not np.all(where):
            return
        told = {key: _plain(value) for key, value in fields.items()}
        self._record({"event": event, **told, "text": text.format(**told)})

    def _whole(self, value: Value, what: str) -> Column:
        values = np.asarray(value)
        if values.dtype.kind not in "biu":
            raise RuleError(f"{what} must be whole numbers or truth values, not {values.dtype}")
        if values.shape not in ((), (self._rows,)):
            raise RuleError(f"{what} {STALE}")
        return values

    def _score(self, name: str, die: Die, tally: Tally) -> Column:
        scores = np.asarray(tally(die.column))
        if scores.dtype.kind not in "biu":
            raise RuleError(f"a tally of {name!r} must give whole numbers or truth values")
        if scores.ndim and scores.shape[-1] not in (1, self._rows):
            raise RuleError(f"a tally of {name!r} {STALE}")
        if scores.shape[:-1] != (die.sides,):
            scores = scores + np.zeros((die.sides, 1), np.int32)
        return scores.astype(np.int32)

    @abstractmethod
    def _roll(self, pool: Pool, most: int) -> None: ...

    @abstractmethod
    def _pick(self, name: str, labels: Sequence[str], weights: Column, into: str) -> None: ...

    @abstractmethod
    def _within(self, mask: Column, rule: Callable[[], object]) -> None: ...


STALE = (
    "does not fit the table. A local array does not survive a roll, because exact odds change "
    "the number of rows: keep it in a column, as in t.name = ..."
)
_METHODS = frozenset(name for name in vars(Trials) if not name.startswith("_"))


def _plain(value: Any) -> Any:
    """A field as JSON holds it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.item(0)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
