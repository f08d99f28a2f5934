"""The syntax of a path, such as `attacker.units."Mk. II".wounds`."""

import re
from functools import lru_cache
from typing import NamedTuple

_STEP = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|([^."'][^.]*))\s*(\.|$)""")


class Step(NamedTuple):
    text: str
    quoted: bool = False  # so it is a name, even if it looks like an index or a wildcard

    @property
    def is_wildcard(self) -> bool:
        return self.text == "*" and not self.quoted

    @property
    def is_index(self) -> bool:
        return self.text.isdecimal() and len(self.text) < 9 and not self.quoted


@lru_cache(maxsize=4096)
def parse_path(path: str) -> tuple[Step, ...]:
    steps, position = [], 0
    while match := _STEP.match(path, position):
        double, single, bare, dot = match.groups()
        steps.append(Step((double or single or bare).strip(), quoted=bare is None))
        position = match.end()
        if not dot:
            return tuple(steps)
    raise ValueError("not a path. Join fields and names with dots, and quote a name that holds one")


def split_assignment(text: str) -> tuple[str, str]:
    """`PATH=VALUE`, where a quoted name in the path may itself hold `=`."""
    match = re.fullmatch(
        r"""((?:(?<![^.])"[^"]*"|(?<![^.])'[^']*'|[^=])+?)=(.*)""", text, re.DOTALL
    )
    if match is None:
        raise ValueError("expected PATH=VALUE, such as defender.wounds=9")
    return match[1].strip(), match[2]
