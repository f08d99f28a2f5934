"""Numbers as a designer reads them."""

from sim.study.intervals import Estimate


def is_rate(metric: str) -> bool:
    return metric.endswith("_rate") or metric == "score"


def number(metric: str, value: float) -> str:
    if not is_rate(metric):
        return f"{value:.2f}"
    # A chance that is merely small must not read as impossible, nor a large one as certain.
    if 1e-12 < value < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= value < 1 - 1e-12 else f"{value:.1%}"


def interval(metric: str, estimate: Estimate) -> str:
    return f"{number(metric, estimate.low)} to {number(metric, estimate.high)}"


def with_interval(metric: str, estimate: Estimate) -> str:
    value = number(metric, estimate.value)
    return value if estimate.low == estimate.high else f"{value} ({interval(metric, estimate)})"


def words(name: str) -> str:
    return name.replace("_", " ")
