"""Label English text with rules, to train on without any annotation.

Clusters in the input are discarded. The exception is Stanford CoreNLP's JSON output, whose chains
are the labels.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from coref_plugin import formats
from coref_plugin.cli.inputs import add_input_options, read_input
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.clusters import merged
from coref_plugin.formats.files import atomic_write
from coref_plugin.formats.guess import guess
from coref_plugin.formats.request import Request, locate

if TYPE_CHECKING:
    from coref_plugin.rules.teacher import Teacher

RULE_OPTIONS = ("sieves", "conventions", "config", "links", "include_package")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder; IN#train takes one split")
    parser.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="a .jsonl, .conll or .conllu file"
    )
    add_input_options(parser)
    parser.add_argument("--singletons", action="store_true", help="keep one-mention clusters")
    rules = parser.add_argument_group("the rules")
    rules.add_argument("--sieves", help="1, 3, all (the default), or names separated by commas")
    rules.add_argument(
        "--conventions",
        metavar="NAME",
        help="whose idea of a mention to follow: ontonotes (the default), litbank or gum",
    )
    rules.add_argument("--config", metavar="FILE", help="JSON or jsonnet; the options overrule it")
    rules.add_argument(
        "--include-package",
        metavar="MODULE",
        action="append",
        help="import a module that registers sieves; may be repeated",
    )
    rules.add_argument("--links", metavar="FILE", help="also write each link and its sieve (jsonl)")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    root, split = locate(args.input)
    _check_outputs(root, [Path(name).resolve() for name in (args.output, args.links) if name])
    request = Request(root, split, args.fold, args.encoding, args.language)
    args.input_format = (args.input_format or guess(request)).lower()
    teacher = _teacher(args)
    counts: Counter[str] = Counter()
    with atomic_write(args.links) if args.links else nullcontext() as links:
        documents = read_input(args.input, args)
        with tqdm(documents, "labelling", unit=" documents", mininterval=1, delay=1) as progress:
            if teacher is None:
                labelled = _as_given(progress, args.singletons)
            else:
                labelled = _by_rules(progress, teacher, links)
            formats.write(_counted(labelled, counts), args.output)
    summary = ", ".join(f"{name}: {count:,}" for name, count in counts.items()) or "no documents"
    print(f"Labelled by {'the rules' if teacher else 'CoreNLP'}; {summary}", file=sys.stderr)
    return 0


def _check_outputs(root: Path, outputs: list[Path]) -> None:
    if len(set(outputs)) < len(outputs):
        raise CorefError("--links and -o name the same file")
    for output in outputs:
        if output.is_file() and output.is_relative_to(root.resolve()):
            raise CorefError(f"{output} is part of the input; write the labels somewhere else")


def _teacher(args: argparse.Namespace) -> "Teacher | None":
    if args.input_format == "corenlp":
        if option := next((name for name in RULE_OPTIONS if getattr(args, name)), None):
            flag = option.replace("_", "-")
            raise CorefError(f"--{flag} is for the rules, but CoreNLP has labelled this input")
        return None
    if args.language not in (None, "en"):
        raise CorefError(f"the rules are for English, not {args.language!r}")

    from coref_plugin.rules.config import read_config
    from coref_plugin.rules.teacher import Teacher

    for module in args.include_package or []:
        _import(module)
    settings = read_config(Path(args.config)) if args.config else {}
    if args.sieves:
        names = [name.strip().lower() for name in args.sieves.split(",")]
        settings["sieves"] = names if len(names) > 1 else names[0]
    if args.conventions:
        settings["conventions"] = args.conventions.lower()
    if args.singletons:
        settings["singletons"] = True
    return Teacher(**settings)


def _import(module: str) -> None:
    sys.path.append(".")  # as `allennlp --include-package` does
    try:
        import_module(module)
    except (ModuleNotFoundError, TypeError, ValueError) as error:
        raise CorefError(f"--include-package {module}: {error}") from None
    finally:
        sys.path.remove(".")


def _as_given(documents: Iterable[Document], singletons: bool) -> Iterator[Document]:
    for document in documents:
        clusters = (sorted(cluster) for cluster in merged(document.clusters))
        yield replace(document, clusters=[c for c in clusters if singletons or len(c) > 1])


def _by_rules(
    documents: Iterable[Document], teacher: "Teacher", links: TextIO | None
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
