"""brat standoff: each mention is a span, with a relation to the one before it in its cluster."""

import re

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.formats.standoff.marked_text import MENTION, RELATION, marked_text, numbered

CONFIG = (
    "annotation.conf",
    f"""[entities]
{MENTION}

[relations]
{RELATION}\tArg1:{MENTION}, Arg2:{MENTION}
<OVERLAP>\tArg1:{MENTION}, Arg2:{MENTION}, <OVL-TYPE>:<ANY>

[events]

[attributes]
""",
)
# An annotation is one line of tab-separated cells, so a span is written in parts around the
# tabs and line ends that it holds. Between its words, a part has plain spaces only.
PART = re.compile(r"\S+(?: +\S+)*")


def files(document: Document, changes: Changes) -> dict[str, str]:
    """Offsets count characters, and CRLF as two, as brat's server does."""
    document, chains = marked_text(document, changes)
    text, spans, relations = document.text or "", [], []
    for number, (start, end), is_linked in numbered(chains):
        parts = list(PART.finditer(text, start, end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        spans.append(f"T{number}\t{MENTION} {offsets}\t{' '.join(part[0] for part in parts)}\n")
        if is_linked:
            relations.append(f"R{number}\t{RELATION} Arg1:T{number} Arg2:T{number - 1}\t\n")
    return {".ann": "".join(spans + relations), ".txt": text}
