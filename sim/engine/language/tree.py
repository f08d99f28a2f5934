"""An expression as a tree of plain values, which is simplified once the stats are known."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sim.dice import Value
from sim.engine.errors import ScenarioError

LARGEST = 10**9
_MOST_PARTS, _DEEPEST = 20_000, 160
_DECIMALS = 9  # fractions are rounded to this, so that 1 / 3 * 3 is 1


class Node(NamedTuple):
    """An operation of `OPERATIONS`, or `name`, `if`, `dice`, `each` or `no row`."""

    op: str
    args: tuple[Any, ...]


class Items:
    """A list that the operation `item` reads by position. It is no tuple, so nothing walks it."""

    def __init__(self, values: Any) -> None:
        self.values = np.asarray(values)


Expr: TypeAlias = Any  # a Node or a constant; true and false are 1 and 0
Reader: TypeAlias = Callable[[str], Any]


def _compared(holds: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    return lambda left, right: holds(_tidy(left), _tidy(right)) * 1


def _tidy(value: Value) -> Value:
    return np.round(value, _DECIMALS) if np.asarray(value).dtype.kind == "f" else value


_COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_COMPARISONS |= {">": operator.gt, ">=": operator.ge}
OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / np.where(right == 0, 1, right),
    **{op: _compared(holds) for op, holds in _COMPARISONS.items()},
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "abs": np.abs,
    "item": lambda items, at: items.values.take(at, mode="clip"),
    "round_up": lambda value: np.ceil(_tidy(value)).astype(np.int64),
    "round_down": lambda value: np.floor(_tidy(value)).astype(np.int64),
}


def name(text: str) -> Node:
    return Node("name", (text,))


def apply(op: str, *args: Expr) -> Expr:
    """An operation, done now if it can be. `*` and `/` end with the place of their rule."""
    if not any(isinstance(arg, Node) for arg in args):
        value = _operate(op, args, True)
        return value.item() if isinstance(value, np.generic | np.ndarray) else value
    if op == "+" and 0 in args:
        return args[args[0] == 0]
    return Node(op, args)


def choice(condition: Expr, then: Expr, otherwise: Expr = 0) -> Expr:
    if isinstance(condition, Node) and then != otherwise:
        return Node("if", (condition, then, otherwise))
    return then if condition else otherwise


def either(first: Expr, second: Expr) -> Expr:
    return choice(first, 1, second)


def negated(condition: Expr) -> Expr:
    return choice(condition, 0, 1)


def total(parts: list[Expr]) -> Expr:
    if len(parts) < 2:
        return parts[0] if parts else 0
    half = len(parts) // 2  # so that a long sum is not a deep tree
    return apply("+", total(parts[:half]), total(parts[half:]))


def bind(part: Any, known: Reader) -> Any:
    """Put in what is `known`, through an expression or any tuple that holds some.

    A branch that is ruled out is never read, so it may name a stat that a unit lacks.
    """
    if not isinstance(part, tuple):
        return part
    if not isinstance(part, Node):
        bound = [bind(item, known) for item in part]
        return part._make(bound) if hasattr(part, "_make") else tuple(bound)
    if part.op == "name":
        return known(part.args[0])
    if part.op == "if" and not isinstance(condition := bind(part.args[0], known), Node):
        return bind(part.args[1 if condition else 2], known)
    if part.op == "if":
        return choice(condition, *bind(part.args[1:], known))
    args = bind(part.args, known)
    if part.op == "dice" or (part.op == "each" and has_dice(args[1])):
        return Node(part.op, args)
    return apply("*" if part.op == "each" else part.op, *args)


def may_hold(condition: Expr, **known: int) -> bool:
    return bool(bind(condition, lambda asked: known.get(asked, name(asked))))


def evaluate(expr: Expr, read: Reader, live: Value = True) -> Value:
    """The value of an expression without dice. A mistake counts only where `live` holds."""
    if not isinstance(expr, Node):
        return expr
    if expr.op == "name":
        return read(expr.args[0])
    if expr.op == "if":
        holds = np.not_equal(evaluate(expr.args[0], read, live), 0)
        then = evaluate(expr.args[1], read, live & holds)
        return np.where(holds, then, evaluate(expr.args[2], read, live & ~holds))
    return _operate(expr.op, tuple(evaluate(arg, read, live) for arg in expr.args), live)


def test_of(condition: Expr) -> Callable[[Reader, Reader], Value]:
    """`evaluate(condition) != 0`, several times sooner, as truths stay truths.

    It takes two readers: one whose numbers may be too narrow for sums, and one for those.
    """
    if not isinstance(condition, Node):
        return lambda *_: bool(condition)
    op, args = condition
    if op == "name":
        return lambda narrow, _: _as_truth(narrow(args[0]))
    if op == "if" and not may_fail(condition):
        first, then, otherwise = map(test_of, args)
        if args[1:] == (0, 1):
            return lambda *read: np.logical_not(first(*read))
        if args[1] == 1:
            return lambda *read: first(*read) | otherwise(*read)
        if args[2] == 0:
            return lambda *read: first(*read) & then(*read)
    if op in _COMPARISONS:
        holds = _COMPARISONS[op]
        return lambda _, read: holds(*(_tidy(evaluate(arg, read)) for arg in args))
    return lambda _, read: evaluate(condition, read) != 0


def _as_truth(value: Value) -> Value:
    return value if getattr(value, "dtype", None) == np.dtype(bool) else value != 0


def _operate(op: str, args: tuple[Value, ...], live: Value) -> Value:
    if op == "no row":
        key, cause, place = args
        keys, reached = np.broadcast_arrays(key, live)
        if reached.any():
            raise ScenarioError(f"{cause} for {keys[reached][0]}", place)
        return 0
    if op not in ("*", "/"):
        return OPERATIONS[op](*args)
    left, right, place = args
    if op == "/" and np.any(live & (right == 0)):
        raise ScenarioError("this divides by 0", place)
    if np.any(live & (np.abs(OPERATIONS[op](left * 1.0, right)) > LARGEST)):
        raise ScenarioError(f"this gives a number beyond {LARGEST:,}", place)
    return OPERATIONS[op](left, right)


def nodes(part: Any) -> Iterator[Node]:
    """Every node of an expression, or of any tuple that holds some."""
    waiting = [part]
    while waiting:
        if isinstance(item := waiting.pop(), Node):
            yield item
            waiting += item.args
        elif isinstance(item, tuple):
            waiting += item


def check_size(part: Any) -> None:
    """Tables and keywords copy expressions into one another, which must not go on for ever."""
    waiting, size = [(part, 0)], 0
    while waiting:
        item, depth = waiting.pop()
        size += 1
        if size > _MOST_PARTS or depth > _DEEPEST:
            raise ValueError("this is too much for one step: split it into several")
        items = item.args if isinstance(item, Node) else item if isinstance(item, tuple) else ()
        waiting += [(inner, depth + 1) for inner in items if isinstance(inner, tuple)]


def names(part: Any) -> set[str]:
    return {node.args[0] for node in nodes(part) if node.op == "name"}


def has_dice(expr: Expr) -> bool:
    return any(node.op == "dice" for node in nodes(expr))


def may_fail(part: Any) -> bool:
    """Whether some roll might miss a table's rows, or be divided by."""
    return any(
        node.op == "no row" or (node.op == "/" and isinstance(node.args[1], Node))
        for node in nodes(part)
    )
