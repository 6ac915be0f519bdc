"""Files to Documents, and back, driven by the table in `table.py`."""

from coref_plugin.formats import jsonl, tokenise
from coref_plugin.formats.reading import read
from coref_plugin.formats.table import READABLE, WRITABLE
from coref_plugin.formats.writing import convert, write

__all__ = ["READABLE", "WRITABLE", "convert", "jsonl", "read", "tokenise", "write"]
