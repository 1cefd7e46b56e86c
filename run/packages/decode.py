"""Turns TOML and XML into JSON, for the package gate.

Standard input holds documents, each as its length in bytes, a newline and itself.
Each gets one line: {"tree": ...} or {"error": ...}.
"""
import json
import sys
import tomllib
from xml.etree import ElementTree


def element(node: ElementTree.Element) -> object:
    """{TAG: its children, or else its text}, without namespaces."""
    return {node.tag.rpartition("}")[2]: [element(child) for child in node] or (node.text or "").strip()}


def tree(document: bytes) -> object:
    if not document.lstrip().startswith(b"<"):
        # Through str, since JSON has no inf or nan.
        return tomllib.loads(document.decode(), parse_float=str)
    if b"<!ENTITY" in document:
        raise ValueError("it defines XML entities")
    return element(ElementTree.fromstring(document.decode(errors="replace").lstrip()))


def answer(document: bytes) -> str:
    try:
        return json.dumps({"tree": tree(document)}, default=str, separators=(",", ":"))
    except (ValueError, ElementTree.ParseError, RecursionError) as error:
        return json.dumps({"error": str(error)})


while length := sys.stdin.buffer.readline():
    print(answer(sys.stdin.buffer.read(int(length))))
