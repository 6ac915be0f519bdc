"""The one table of formats. Adding a format is a module, and a row here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats import eml, plain_text
from coref_plugin.formats.columns import conll, conllu, conllu_writer, ua
from coref_plugin.formats.corpora import (
    arrau,
    corefud,
    gap,
    litbank,
    ontonotes,
    preco,
    qbcoref,
    sara,
    semeval,
)
from coref_plugin.formats.json import chat, corenlp, jsonl, label_studio, label_studio_writer
from coref_plugin.formats.request import Parser, Request
from coref_plugin.formats.standoff import (
    brat,
    brat_writer,
    inception,
    mmax,
    webanno,
    webanno_writer,
)
from coref_plugin.formats.tables import reading as tables


@dataclass(frozen=True)
class Format:
    name: str
    parse: Parser | None = None
    """Reads one file."""
    patterns: tuple[str, ...] = ()
    """The names of its files in a folder."""
    documents: Callable[[Request], Iterator[Document]] | None = None
    """In place of those two, for a corpus that chooses its own files."""
    dump: Callable[[Iterable[Document], TextIO, Changes], None] | None = None
    files: Callable[[Document, Changes], dict[str, str]] | None = None
    """In place of `dump`, where each document has files of its own: their contents, by suffix."""
    config: tuple[str, str] | None = None
    """The name and the content of a file of settings that the tool needs beside them."""
    companion: Callable[[Path], bool] | None = None
    """Whether another file of a folder belongs with its own."""
    raw: bool = False
    """It holds no annotation, and gives way in a folder to a format that does."""

    # What gives the format away, where the caller named none. The first row that fits counts.
    layouts: tuple[tuple[str, ...], ...] = ()
    """Paths in a folder: all those of any one tuple."""
    names: tuple[str, ...] = ()
    first_lines: str | None = None
    """A regular expression for the start of a file that is not JSON."""
    json_keys: str | None = None
    """The same for JSON."""


_ROWS = (
    Format(
        "webanno",
        webanno.parse,
        webanno.PATTERNS,
        inception.documents,
        files=webanno_writer.files,
        layouts=inception.LAYOUTS,
        first_lines=r"\A#FORMAT=WebAnno",
    ),
    Format(
        "ua",
        ua.parse,
        ua.PATTERNS,
        names=ua.PATTERNS,
        first_lines=r"^#\s*global\.columns.*IDENTITY",
    ),
    Format(
        "conllu",
        conllu.parse,
        conllu.PATTERNS,
        dump=conllu_writer.dump,
        names=conllu.PATTERNS,
        first_lines=r"^#\s*(newdoc|sent_id)\b",
    ),
    Format(
        "gap", gap.parse, gap.PATTERNS, names=gap.PATTERNS, first_lines=r"(?i)\AID\tText\tPronoun\t"
    ),
    Format(
        "brat",
        brat.parse,
        brat.PATTERNS,
        files=brat_writer.files,
        config=brat_writer.CONFIG,
        names=brat.PATTERNS,
        companion=brat.is_companion,
    ),
    Format("corefud", documents=corefud.documents, layouts=((corefud.GUM_SPLITS, "dep"),)),
    Format("ontonotes", documents=ontonotes.documents, names=ontonotes.GOLD + ontonotes.SKELETONS),
    Format("litbank", documents=litbank.documents, layouts=((litbank.FOLDS,), ("coref/conll",))),
    Format("sara", documents=sara.documents, layouts=((sara.PLACEHOLDERS,), ("sara_v2",))),
    Format(
        "arrau",
        documents=arrau.documents,
        layouts=((arrau.RST,),),
        names=("*.header",),
    ),
    Format("mmax", documents=mmax.documents, names=mmax.NAMES),
    Format("qbcoref", documents=qbcoref.documents, layouts=(("data-gold",),)),
    Format("semeval", documents=semeval.documents, names=semeval.NAMES),
    Format(
        "conll",
        conll.parse,
        conll.PATTERNS,
        dump=conll.dump,
        names=conll.PATTERNS,
        first_lines=r"^#\s*begin\s+document",
    ),
    Format("preco", documents=preco.documents, json_keys=r'"mention_clusters"\s*:'),
    Format(
        "label_studio",
        label_studio.parse,
        label_studio.PATTERNS,
        dump=label_studio_writer.dump,
        config=label_studio_writer.CONFIG,
        companion=lambda file: file.name == label_studio_writer.CONFIG[0],
        json_keys=r'"(annotation_id|lead_time|was_cancelled|from_name|model_version)"\s*:'
        r'|\A\[[\s\S]*"(annotations|annotator|labels)"\s*:',
    ),
    Format(
        "corenlp",
        corenlp.parse,
        corenlp.PATTERNS,
        json_keys=r'"corefs"\s*:|"sentences"\s*:\s*\[\s*\{',
    ),
    Format("table", documents=tables.documents),
    Format("chat", chat.parse, chat.PATTERNS, raw=True, json_keys=chat.KEYS),
    Format("jsonl", jsonl.parse, jsonl.PATTERNS, dump=jsonl.dump, json_keys=r"\A"),
    Format("text", plain_text.parse, plain_text.PATTERNS, raw=True),
    Format("markdown", plain_text.parse, plain_text.MARKDOWN, raw=True),
    Format("eml", eml.parse, eml.PATTERNS, raw=True),
    Format("vtt", plain_text.parse_captions, plain_text.VTT, raw=True),
    Format("srt", plain_text.parse_captions, plain_text.SRT, raw=True),
)
FORMATS = {row.name: row for row in _ROWS}
READABLE = tuple(sorted(FORMATS))
WRITABLE = tuple(name for name in READABLE if FORMATS[name].dump or FORMATS[name].files)


def named(name: str, *, to_write: bool = False) -> Format:
    verb, known = ("write", WRITABLE) if to_write else ("read", READABLE)
    if (key := name.lower().replace("-", "_")) not in known:
        raise CorefError(f"cannot {verb} the format {name!r}; choose from {', '.join(known)}")
    return FORMATS[key]
