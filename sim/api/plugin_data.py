"""The other files that a plug-in reads as it loads, such as its tables, which move its odds too."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

import sim
from sim.engine import provenance

_listeners: list[set[str]] = []


@contextmanager
def noting_files_read() -> Iterator[None]:
    """Count every file read meanwhile as part of a plug-in, but for Python's and the libraries'."""
    _start_listening()
    _listeners.append(set())
    try:
        yield
    finally:
        opened = _listeners.pop()
    for file in sorted({_source_of(Path(name)).resolve() for name in opened}):
        # The system's ever-changing files, such as those in /proc, have no size.
        if not _in_a_library(file) and file.is_file() and file.stat().st_size:
            provenance.note_source(file, file.read_bytes())


@cache
def _start_listening() -> None:
    """Once, since an audit hook cannot be removed."""
    sys.addaudithook(_hear)


def _hear(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and _listeners:
        file, _, flags = details
        if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            _listeners[-1].add(os.path.abspath(os.fsdecode(file)))


def _source_of(file: Path) -> Path:
    try:
        return Path(source_from_cache(str(file))) if file.suffix == ".pyc" else file
    except ValueError:
        return file


def _in_a_library(file: Path) -> bool:
    return any(map(file.is_relative_to, _libraries()))


@cache
def _libraries() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in (*folders, *sim.__path__)]
