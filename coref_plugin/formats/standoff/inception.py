"""A project as INCEpTION or WebAnno exports it, in which one document can have several files."""

from collections.abc import Iterator
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.formats.files import matches, walk
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff import webanno

PROJECT_FOLDERS = ("curation", "annotation")
"""Each holds DOCUMENT/USER.tsv. The first has the last word."""
LAYOUTS = (("annotation_ser",), ("curation_ser",), *((name, "source") for name in PROJECT_FOLDERS))


def documents(request: Request) -> Iterator[Document]:
    """A project's documents, or else each file as a document of its own."""
    versions = _versions(request.path)
    if not versions:
        if (request.path / "annotation_ser").is_dir():
            raise request.error(
                "this project holds no annotated .tsv file; export it with WebAnno TSV v3.3 as "
                "its secondary format"
            )
        files = request.files(webanno.PATTERNS)
        request.warn_of_others("webanno", webanno.PATTERNS)
        return request.each(files, webanno.parse)
    names = {files[0]: name for name, files in versions.items()}

    def parse(source: Source) -> Iterator[Document]:
        name = names[source.path]
        if source.path.is_relative_to(request.path / "annotation"):
            others = len(versions[name]) - 1
            source.changes["other annotators' files ignored, as none is curated"] += others
        for document in webanno.parse(source):
            document.id = Path(name).stem
            yield document

    return request.each(request.in_split(sorted(names, key=names.__getitem__)), parse)


def _versions(project: Path) -> dict[str, list[Path]]:
    versions: dict[str, list[Path]] = {}
    for folder in (project / name for name in PROJECT_FOLDERS):
        for file in walk(folder):
            name, *below = file.relative_to(folder).parts
            # INITIAL_CAS is the document as it was imported, and nobody's work.
            is_work = below and "INITIAL_CAS" not in "".join(below)
            is_document = "." in name or (project / "source").is_dir()
            if is_work and is_document and matches(file, webanno.PATTERNS):
                versions.setdefault(name, []).append(file)
    return versions
