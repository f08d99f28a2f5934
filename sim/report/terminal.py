"""Plain tables for a terminal. A user's text is never read as markup or as a control code."""

from collections.abc import Iterable, Sequence
from io import StringIO
from shutil import get_terminal_size
from typing import Any

_NARROWEST = 120


def printable(text: object) -> str:
    """Text with control codes, other than line breaks, made visible."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def text_table(headings: Sequence[str], rows: Iterable[Sequence[Any]], *, left: int = 1) -> str:
    """The first `left` columns are aligned left, and the rest right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        justify: Any = "left" if position < left else "right"
        table.add_column(Text(printable(heading)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    page = StringIO()
    width = max(get_terminal_size().columns, _NARROWEST)
    Console(file=page, width=width, color_system=None, force_jupyter=False).print(table)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())
