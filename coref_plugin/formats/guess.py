"""Telling a format from names and first lines, where the caller gave none."""

import re
from itertools import islice
from pathlib import Path

from coref_plugin.formats import corefud, litbank
from coref_plugin.formats.files import matches, walk
from coref_plugin.formats.request import Request

# A path in the folder, and the corpus that it gives away.
LAYOUTS = {
    litbank.FOLDS: "litbank",
    "coref/conll": "litbank",
    "argument_placeholders": "sara",
    "sara_v2": "sara",
    "RST_DTreeBank": "arrau",
    "data-gold": "qbcoref",
}
# A file's name, and its format. The first that fits counts.
NAMES = {
    "*.conllu": "conllu",
    "*.conllua": "ua",
    "*gold_conll": "ontonotes",
    "*_skel": "ontonotes",
    "*.ann": "brat",
    "*.header": "arrau",
    "*_words.xml": "arrau",
    "*_coref_level.xml": "arrau",
    "??.train.txt": "semeval",
    "??.devel.txt": "semeval",
    "??.test.txt": "semeval",
    "*.conll": "conll",
    "*_conll": "conll",
}
JSON = ("*.jsonl", "*.jsonlines", "*.ndjson", "*.json")
TEXT = ("*.txt", "*.text")
ABOUT = ("readme*", "licen[sc]e*")
# What a file's first lines hold, and its format. The first that fits counts.
CONTENTS = {
    r"\A#FORMAT=WebAnno": "webanno",
    r"^#\s*global\.columns.*IDENTITY": "ua",
    r"^#\s*(newdoc|sent_id)\b": "conllu",
    r"^#\s*begin\s+document": "conll",
}
# Indented JSON takes many lines to reach a key that tells.
JSON_LINES = 100_000
JSON_CONTENTS = {
    r'"mention_clusters"\s*:': "preco",
    r'"(annotation_id|lead_time|was_cancelled|from_name)"\s*:': "label_studio",
    r'\A\[[\s\S]*"(annotations|annotator|labels)"\s*:': "label_studio",
    r'"corefs"\s*:|"sentences"\s*:\s*\[\s*\{': "corenlp",
}


def guess(request: Request) -> str:
    if not request.path.is_dir():
        found = _of_file(request, request.path)
        if found is None:
            raise request.error("cannot tell this file's format; name it with --from")
        return found
    if corefud.is_gum(request.path):
        return "corefud"
    for inside, name in LAYOUTS.items():
        if (request.path / inside).exists():
            return name
    known = (*NAMES, *JSON, *TEXT, "*.tsv")
    files = [f for f in walk(request.path) if matches(f, known) and not matches(f, ABOUT)]
    names = {found for file in files if (found := _of_file(request, file))}
    if "ontonotes" in names:
        names.discard("conll")  # The *_auto_conll files lie beside the gold ones.
    if len(names) > 1:
        names.discard("text")  # Annotation often has its source text beside it.
    if len(names) != 1:
        found = (
            f"files of several formats ({', '.join(sorted(names))})"
            if names
            else "no file of a known format"
        )
        raise request.error(f"this folder holds {found}; name the format with --from")
    return names.pop()


def _of_file(request: Request, file: Path) -> str | None:
    named = next((name for pattern, name in NAMES.items() if matches(file, [pattern])), None)
    if named:
        return named
    if matches(file, TEXT) and file.with_suffix(".ann").is_file():
        return "brat"
    if not file.is_file():
        return None  # Looking into a pipe would use it up.
    lines = (text.strip() for _, text in request.source(file).lines() if text.strip())
    head = next(lines, "")
    is_json = matches(file, JSON) or (not matches(file, TEXT) and head.startswith(("{", "[")))
    # A whole JSON object on one line says all there is to say.
    if not (head.startswith("{") and head.endswith("}")):
        head = "\n".join([head, *islice(lines, JSON_LINES if is_json else 30)])
    for pattern, name in (JSON_CONTENTS if is_json else CONTENTS).items():
        if re.search(pattern, head, re.MULTILINE | re.IGNORECASE):
            return name
    return "jsonl" if is_json else "text" if matches(file, TEXT) else None
