"""The forms in which predictions are written."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TextIO

from coref_plugin import formats
from coref_plugin.api.resolved_text import resolve_text
from coref_plugin.api.spans import with_text
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.changes import Changes

OUTPUTS = (*formats.WRITABLE, "resolved", "html")
_SUFFIXES = {
    ".conll": "conll",
    ".conllu": "conllu",
    ".txt": "resolved",
    ".html": "html",
    ".htm": "html",
}


def by_suffix(path: Path | None) -> str:
    return _SUFFIXES.get(path.suffix.lower(), "jsonl") if path else "jsonl"


@dataclass(frozen=True)
class Writer:
    format: str
    gold: Mapping[str, Document] | None = None
    singletons: bool = False

    def dump(self, documents: Iterable[Document], file: TextIO) -> None:
        if self.format == "html":
            file.writelines(self._html(documents))
        elif self.format == "resolved":
            for position, document in enumerate(map(with_text, documents)):
                text = resolve_text(document.text or "", document.char_clusters or [])
                file.write("\n" * bool(position) + text + "\n" * (not text.endswith("\n")))
        else:
            changes = Changes()
            import_module(f"{formats.__name__}.{self.format}").dump(documents, file, changes)
            changes.warn("output")

    def _html(self, documents: Iterable[Document]) -> Iterator[str]:
        from coref_plugin.api.page import render
        from coref_plugin.api.page.view import view

        return render(view(each, self._gold_of(each), self.singletons) for each in documents)

    def _gold_of(self, document: Document) -> Document | None:
        if self.gold is not None and document.id not in self.gold:
            raise CorefError(f"--gold has no document with the id {document.id!r}")
        return None if self.gold is None else self.gold[document.id]
