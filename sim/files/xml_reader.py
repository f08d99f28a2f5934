"""XML, read without entities and without namespaces."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from sim.engine.errors import ScenarioError
from sim.files.limits import MAX_NESTING, MAX_ROSTER_BYTES
from sim.files.text import read_bytes


def read_xml(path: Path) -> Element:
    try:
        root: Element = fromstring(read_bytes(path, MAX_ROSTER_BYTES), forbid_dtd=True)
    except ScenarioError:
        raise
    except DefusedXmlException:
        raise ScenarioError("XML entities and DTDs are not allowed", file=str(path)) from None
    except (ParseError, ValueError, LookupError) as error:
        raise ScenarioError(f"not valid XML: {error}", file=str(path)) from None
    level = [root]
    for _ in range(MAX_NESTING):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level for child in element]
    if level:
        raise ScenarioError(f"nested more than {MAX_NESTING} levels deep", file=str(path))
    return root
