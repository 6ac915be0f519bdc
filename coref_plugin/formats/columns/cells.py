"""What the formats with one word a row have in common."""

import re

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document

BLANKS = re.compile(r"[ \t]+")
UNWRITABLE = re.compile(r"[\t\n\r\0]")


def is_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 19


def known_speakers(speakers: list[str]) -> list[str] | None:
    return speakers if any(speakers) else None


def as_cell(value: str, kind: str, changes: Changes) -> str:
    """The value as a tab-separated cell can hold it."""
    cell = UNWRITABLE.sub(" ", value).strip(" ") or "_"
    if cell != value:
        changes[f"{kind} changed that were blank, or had tabs, line breaks or outer spaces"] += 1
    return cell


def count_losses(document: Document, changes: Changes) -> None:
    changes["documents written without their raw text (jsonl keeps it)"] += bool(document.text)
    changes["empty sentences dropped"] += sum(not sentence for sentence in document.sentences)
