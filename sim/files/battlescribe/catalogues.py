"""A catalogue, with the game system and the other catalogues that it links to."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from sim.engine.errors import ScenarioError
from sim.files.archives import is_zip, opened_zip, unpacked
from sim.files.battlescribe.profiles import Profile, Rule, tidy
from sim.files.import_notes import not_read
from sim.files.limits import MAX_CATALOGUE_ENTRIES, MAX_ROSTER_BYTES
from sim.files.text import read_bytes
from sim.files.xml_reader import parse_xml

SUFFIXES = (".cat", ".catz", ".gst", ".gstz")
_ROOT_ID = re.compile(rb"""<(?:catalogue|gameSystem)\s(?:[^<>]{0,2000}?\s)?id=["']([^"']+)""")


class Catalogue:
    """Linked files are looked for in the same folder. `missing` names those that are not there."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = parse_xml(xml_in(path), path)
        if self.root.tag not in ("catalogue", "gameSystem"):
            raise ScenarioError("not a BattleScribe catalogue or game system", file=str(path))
        self.name = tidy(self.root.get("name"))
        self.missing: list[str] = []
        self._elements = _by_id(self.root)
        self._accounted_for: set[Element] = set()
        self._dangling: dict[Element, None] = {}
        self._linked_files_read = False
        self._entries_left = MAX_CATALOGUE_ENTRIES

    def target(self, link: Element) -> Element | None:
        """What a link points to. The game system is large, so it is read only if needed."""
        wanted = link.get("targetId", "")
        if wanted not in self._elements and not self._linked_files_read:
            self._linked_files_read = True
            self._read_linked_files()
        if wanted not in self._elements and link.tag != "categoryLink":
            self._dangling[link] = None
        return self._elements.get(wanted)

    def account_for(self, printed: Iterable[Profile | Rule]) -> None:
        """These are on a unit, or named in its warnings."""
        self._accounted_for.update(item.source for item in printed)

    def rules(self) -> list[Rule]:
        """Its own, and those of the linked files that have been read."""
        return [Rule.of(element) for element in self._elements.values() if element.tag == "rule"]

    def notes(self) -> list[str]:
        """Every profile and rule that is not accounted for, and every link that led nowhere."""
        left = [
            (tidy(element.get("typeName")) or "rules", tidy(element.get("name")))
            for element in self.root.iter()
            if element.tag in ("profile", "rule") and element not in self._accounted_for
        ]
        lost = [tidy(link.get("name")) for link in self._dangling if link.get("type") != "rule"]
        return not_read(self.path, [*left, *(("in a file that is not here", n) for n in lost)])

    def count_entry(self) -> None:
        self._entries_left -= 1
        if self._entries_left < 0:
            cause = f"its links lead to more than the limit of {MAX_CATALOGUE_ENTRIES:,} entries"
            raise ScenarioError(cause, file=str(self.path))

    def _read_linked_files(self) -> None:
        links = self.root.iterfind("catalogueLinks/catalogueLink")
        wanted = {
            link.get("targetId", ""): f"the catalogue {link.get('name', '')}" for link in links
        }
        if system := self.root.get("gameSystemId"):
            wanted[system] = "its game system, a .gst file"
        for path, identity, data in self._neighbours():
            if wanted.pop(identity, None):
                self._elements = _by_id(parse_xml(data, path)) | self._elements
            if not wanted:
                break
        self.missing = list(wanted.values())

    def _neighbours(self) -> Iterator[tuple[Path, str, bytes]]:
        paths = [p for p in self.path.parent.glob("*") if p.suffix.lower() in SUFFIXES]
        for path in sorted(paths, key=lambda path: ("gst" not in path.suffix.lower(), path)):
            data = b""
            with suppress(ScenarioError):  # a broken file that may well be unrelated
                data = xml_in(path)
            if found := _ROOT_ID.search(data[:4000].replace(b"\0", b"")):
                yield path, found[1].decode(errors="replace"), data


def xml_in(path: Path, suffixes: tuple[str, ...] = (".cat", ".gst")) -> bytes:
    """The file itself, or the one file of these kinds that is zipped in it."""
    data = read_bytes(path, MAX_ROSTER_BYTES)
    if not is_zip(data):
        return data
    with opened_zip(data, path) as archive:
        names = [
            name
            for name in archive.namelist()
            if name.lower().endswith(suffixes) and not name.startswith("__MACOSX")
        ]
        if not names and len(archive.namelist()) == 1:
            names = archive.namelist()
        if len(names) != 1:
            cause = f"expected one {' or '.join(suffixes)} file inside, and found {len(names)}"
            raise ScenarioError(cause, file=str(path))
        if archive.getinfo(names[0]).file_size > MAX_ROSTER_BYTES:
            cause = f"unpacks to more than the limit of {MAX_ROSTER_BYTES:,} bytes"
            raise ScenarioError(cause, file=str(path))
        return unpacked(archive, names[0])


def _by_id(root: Element) -> dict[str, Element]:
    return {identity: element for element in root.iter() if (identity := element.get("id"))}
