"""XML, read without entities and without namespaces."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from sim.engine.errors import ScenarioError
from sim.files.limits import MAX_NESTING, MAX_XML_ELEMENTS

_DEEPEST = 2 * MAX_NESTING  # XML wraps each list in an element of its own


def check_element_count(documents: Iterable[bytes], path: Path) -> None:
    if sum(data.count(b"<") - data.count(b"</") for data in documents) > MAX_XML_ELEMENTS:
        cause = f"more than the limit of {MAX_XML_ELEMENTS:,} XML elements"
        raise ScenarioError(cause, file=str(path))


def parse_xml(data: bytes, path: Path) -> Element:
    check_element_count([data], path)
    parser = DefusedXMLParser(target=_Builder(path), forbid_dtd=True)
    try:
        parser.feed(data.lstrip())
        root: Element = parser.close()
    except ScenarioError:
        raise
    except DefusedXmlException:
        raise ScenarioError("XML entities and DTDs are not allowed", file=str(path)) from None
    except (ParseError, ValueError, LookupError) as error:
        raise ScenarioError(f"not valid XML: {error}", file=str(path)) from None
    return root


class _Builder(TreeBuilder):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._depth = path, 0

    def start(self, tag: Any, attributes: Any, /) -> Element:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ScenarioError(f"nested more than {_DEEPEST} levels deep", file=str(self._path))
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: Any, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])
