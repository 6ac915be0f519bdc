"""`coref label` as one call: files in, weakly labelled documents out."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TextIO

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin._util.packages import import_users_package
from coref_plugin._util.progress import progress_bar
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.clusters import merged
from coref_plugin.formats.reading import format_of
from coref_plugin.rules.config import read_config
from coref_plugin.rules.teacher import Teacher


def label_files(
    path: AnyPath,
    output: AnyPath,
    *,
    singletons: bool = False,
    sieves: str | Sequence[str] | None = None,
    conventions: str | None = None,
    config: AnyPath | None = None,
    include_package: Sequence[str] = (),
    links: AnyPath | None = None,
    **reading: Any,
) -> tuple[str, Counter[str]]:
    """Gives who labelled, "the rules" or "CoreNLP", and the counts of what was written.

    `sieves`, `conventions` and `singletons` overrule `config`. `reading` goes to `formats.read`.
    """
    if links and Path(links).resolve() == Path(output).resolve():
        raise CorefError("--links and -o name the same file")
    if links:  # which must not be part of the input either
        formats.read(path, **reading, output=links)
    documents = formats.read(path, **reading, output=output)
    rules: dict[str, Any] = {"sieves": sieves, "conventions": conventions}
    teacher = None
    if format_of(path, **reading) == "corenlp":
        rules |= {"config": config, "links": links, "include-package": include_package}
        if option := next((name for name, value in rules.items() if value), None):
            raise CorefError(f"--{option} is for the rules, but CoreNLP has labelled this input")
    elif reading.get("language") not in (None, "en"):
        raise CorefError(f"the rules are for English, not {reading['language']!r}")
    else:
        for package in include_package:
            import_users_package(package)
        settings = read_config(Path(config)) if config else {}
        rules["singletons"] = singletons
        teacher = Teacher(**settings | {key: value for key, value in rules.items() if value})
    counts: Counter[str] = Counter()
    with (
        atomic_write(links) if links else nullcontext() as file,
        progress_bar("labelling", iterable=documents, unit=" documents") as shown,
    ):
        labelled = _by_rules(shown, teacher, file) if teacher else _as_given(shown, singletons)
        formats.write(_counted(labelled, counts), output)
    return "the rules" if teacher else "CoreNLP", counts


def _as_given(documents: Iterable[Document], singletons: bool) -> Iterator[Document]:
    for document in documents:
        clusters = (sorted(cluster) for cluster in merged(document.clusters))
        yield replace(document, clusters=[c for c in clusters if singletons or len(c) > 1])


def _by_rules(
    documents: Iterable[Document], teacher: Teacher, links: TextIO | None
) -> Iterator[Document]:
    for document in documents:
        labelling = teacher.label(document)
        if links is not None:
            line = {"id": document.id, "links": [asdict(link) for link in labelling.links]}
            links.write(json.dumps(line, ensure_ascii=False) + "\n")
        yield labelling.document


def _counted(documents: Iterable[Document], counts: Counter[str]) -> Iterator[Document]:
    for document in documents:
        mentions = sum(map(len, document.clusters))
        counts.update(documents=1, mentions=mentions, clusters=len(document.clusters))
        yield document
