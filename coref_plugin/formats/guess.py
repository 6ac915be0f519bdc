"""Telling a format from names and first lines, by the table, where the caller gave none."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from coref_plugin.errors import FormatError
from coref_plugin.formats.files import ABOUT, matches, sibling, walk
from coref_plugin.formats.json import jsonl
from coref_plugin.formats.request import Request
from coref_plugin.formats.table import FORMATS, Format
from coref_plugin.formats.tables.reading import PATTERNS as TABLES

# Indented JSON takes many lines to reach a key that tells.
JSON_LINES = 100_000
JSON_START = re.compile(r'(\[\s*)?(\{\s*("|$)|$)')
COLUMN_SIGNS = {
    "conll": r"^#\s*begin\s+document",
    "ua": r"^#\s*global\.columns.*IDENTITY",
    "conllu": r"^#\s*global\.Entity|[\t|]Entity=\(",
}


def guess(request: Request) -> Format:
    if not request.path.is_dir():
        found = of_file(request, request.path)
        if found is None and matches(request.path, TABLES):
            return FORMATS["table"]  # which asks for the column
        if found is None:
            raise request.error("cannot tell this file's format; name it with --from")
        return found
    for format in FORMATS.values():
        if any(all((request.path / path).exists() for path in paths) for paths in format.layouts):
            return format
    known = [pattern for format in FORMATS.values() for pattern in format.names + format.patterns]
    files = [f for f in walk(request.path) if matches(f, known) and not matches(f, ABOUT)]
    names = set()
    for file in request.kept(files):
        with suppress(FormatError):  # A damaged file is the reader's to report, or to skip.
            names |= {found.name} if (found := of_file(request, file)) else set()
    if "ontonotes" in names:
        names.discard("conll")  # The *_auto_conll files lie beside the gold ones.
    if "arrau" in names:
        names.discard("mmax")
    # Annotation often has its source text beside it.
    names = {name for name in names if not FORMATS[name].raw} or {min(names, default="")} - {""}
    if len(names) != 1:
        held = f"files of several formats ({', '.join(sorted(names))})"
        held = held if names else "no file of a known format"
        raise request.error(f"this folder holds {held}; name the format with --from")
    return FORMATS[names.pop()]


def _by_columns(request: Request, file: Path, named: Format) -> Format:
    """People call any of CoNLL's relatives .conll or .conllu. In a folder, the name decides."""
    if named.name in ("conll", "conllu") and file == request.path:
        head = "\n".join(text for _, text in islice(request.source(file).lines("replace"), 100))
        for name, sign in COLUMN_SIGNS.items():
            if re.search(sign, head, re.MULTILINE | re.IGNORECASE):
                return FORMATS[name]
    return named


def of_file(request: Request, file: Path) -> Format | None:
    for format in FORMATS.values():
        if matches(file, format.names):
            return _by_columns(request, file, format)
    raw = next((f for f in FORMATS.values() if f.raw and matches(file, f.patterns)), None)
    if raw and sibling(file, ".ann"):
        return FORMATS["brat"]
    if not file.is_file():
        return None
    # A fault in the encoding is the reader's to report.
    lines = (text.strip() for _, text in request.source(file).lines("replace") if text.strip())
    head = next(lines, "")
    is_json = matches(file, FORMATS["jsonl"].patterns)
    is_json = is_json or bool(not raw and head and JSON_START.match(head))
    # A whole JSON object on one line says all there is to say.
    if not (head.startswith("{") and head.endswith("}")):
        head = "\n".join([head, *islice(lines, JSON_LINES if is_json else 30)])
    if is_json and jsonl.is_own(head):  # whatever keys of other formats the user has added
        return FORMATS["jsonl"]
    for format in FORMATS.values():
        sign = format.json_keys if is_json else format.first_lines
        if sign and re.search(sign, head, re.MULTILINE | re.IGNORECASE):
            return format
    return raw or (FORMATS["text"] if request.stream_name else None)
