"""The forms in which predictions are written: any format's, or a view for people to read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import without_gz
from coref_plugin.formats.writing import by_suffix
from coref_plugin.text.english.resolved_text import resolve_text
from coref_plugin.text.spans import with_text

OUTPUTS = (*formats.WRITABLE, "resolved", "html")
_SUFFIXES = {".txt": "resolved", ".html": "html", ".htm": "html"}


def output_format(named: str | None, path: AnyPath) -> str:
    if named and named not in OUTPUTS:
        raise CorefError(f"cannot write the format {named!r}; choose from {', '.join(OUTPUTS)}")
    return (
        named or _SUFFIXES.get(without_gz(Path(path)).suffix.lower()) or by_suffix(path) or "jsonl"
    )


@dataclass(frozen=True)
class Writer:
    format: str
    gold: Mapping[str, Document] | None = None
    singletons: bool = False

    def write(self, documents: Iterable[Document], path: AnyPath) -> None:
        if self.format in formats.WRITABLE:
            formats.write(documents, path, self.format)
            return
        with atomic_write(path) as file:
            file.writelines((self._html if self.format == "html" else _resolved)(documents))

    def _html(self, documents: Iterable[Document]) -> Iterator[str]:
        from coref_plugin.inference.page import render
        from coref_plugin.inference.page.view import view

        return render(view(each, self._gold_of(each), self.singletons) for each in documents)

    def _gold_of(self, document: Document) -> Document | None:
        if self.gold is not None and document.id not in self.gold:
            raise CorefError(f"--gold has no document with the id {document.id!r}")
        return None if self.gold is None else self.gold[document.id]


def _resolved(documents: Iterable[Document]) -> Iterator[str]:
    for position, document in enumerate(map(with_text, documents)):
        text = resolve_text(document.text or "", document.char_clusters or [])
        yield "\n" * bool(position) + text + "\n" * (not text.endswith("\n"))
