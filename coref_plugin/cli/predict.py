"""Find the coreference clusters of texts or corpora.

Bad input is reported and skipped, and the exit code is then 1. With -o, a run that was stopped
resumes when it is started again, and `torchrun` shares it among processes.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from coref_plugin import formats
from coref_plugin.api.corpus.entries import Corpus, is_pipe
from coref_plugin.api.corpus.outputs import OUTPUTS, Writer, by_suffix
from coref_plugin.api.corpus.parts import Worker
from coref_plugin.api.resolved_text import require_english
from coref_plugin.api.resolver import RUNTIMES, load_model, model_options
from coref_plugin.cli.inputs import add_input_options
from coref_plugin.cli.models import add_model_options, quiet_libraries
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.request import locate
from coref_plugin.training.stored import locate as locate_archive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", metavar="IN", nargs="*", help="files or folders (default, or -: standard input)"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    parser.add_argument("--to", choices=OUTPUTS, help="default: by the suffix of OUT, else jsonl")
    add_model_options(parser)
    parser.add_argument("--runtime", choices=RUNTIMES, default="torch", help="int8: faster on CPUs")
    parser.add_argument("--singletons", action="store_true", help="keep entities mentioned once")
    parser.add_argument(
        "--threshold",
        type=float,
        default=0.0,
        help="the score that a link must beat; higher gives fewer, surer links (default: 0)",
    )
    parser.add_argument(
        "--given-mentions", action="store_true", help="link the mentions that the input marks"
    )
    parser.add_argument("--gold", metavar="PATH", help="mark the mistakes against these, in HTML")
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    from coref_plugin.api.corpus.job import Job

    worker = Worker.from_environment()
    output = None if args.output in (None, "-") else Path(args.output).expanduser()
    resumable = output is not None and (output.is_file() or not output.exists())
    corpus = _corpus(args, output)
    writer = _writer(args, output)
    if worker.count > 1 and (not resumable or any(map(is_pipe, corpus.paths))):
        raise CorefError("under torchrun, the input and the output (-o) must be files")

    device = f"cuda:{worker.local_rank}" if args.device == "cuda" else args.device
    with quiet_libraries(args.quiet):
        model = load_model(args.model, args.runtime, device, args.encoder_folder)
    options = model_options(model, args.singletons, args.threshold, args.given_mentions)

    def predict(documents: list[Document]) -> Iterator[Document]:
        return (found.document for found in model.resolve(documents, options))

    job = Job(corpus, predict, writer, worker, args.quiet)
    if output and resumable:
        job.to_file(output, repr((_stamp(args.model), args.runtime, options, args.language)))
    else:
        job.to_stream(output)
    if job.resumed and not args.quiet:
        print(f"coref: resumed: {job.resumed} documents were already done", file=sys.stderr)
    if job.faults or (output and worker.rank == 0 and not args.quiet):
        print(f"coref: documents written: {job.documents}, skipped: {job.faults}", file=sys.stderr)
    return 1 if job.faults else 0


def _corpus(args: argparse.Namespace, output: Path | None) -> Corpus:
    """Whatever is wrong with the paths is said before the model loads."""
    if not args.inputs and sys.stdin.isatty():
        raise CorefError("name a file or folder to read, or pipe a text in")
    if output and (output.is_dir() or args.output.endswith("/")):
        raise CorefError(f"{output} is a folder; name a file to write")
    locate_archive(args.model)
    paths = args.inputs or ["-"]
    target = output.resolve() if output else None
    for path in [*paths, *([args.gold] if args.gold else [])]:
        if not is_pipe(path) and locate(path)[0].resolve() == target:
            raise CorefError(f"{path} is both read and written; name another output")
    format = args.input_format and args.input_format.lower().replace("-", "_")
    if format and format not in formats.READABLE:
        known = ", ".join(sorted(formats.READABLE))
        raise CorefError(f"cannot read the format {args.input_format!r}; choose from {known}")
    relations = tuple(args.relation or ())
    return Corpus(paths, format, args.encoding, args.fold, args.language, relations, target)


def _writer(args: argparse.Namespace, output: Path | None) -> Writer:
    format = args.to or by_suffix(output)
    if format == "resolved":
        require_english(args.language or "en")
    if args.gold is None:
        return Writer(format)
    if format != "html":
        raise CorefError("--gold goes with HTML output; for figures, use `coref score`")
    gold = formats.read(
        args.gold,
        args.input_format if args.gold in args.inputs else None,
        encoding=args.encoding,
        fold=args.fold,
        language=args.language,
        relations=args.relation or (),
        merge=True,
    )
    return Writer(format, {document.id: document for document in gold}, args.singletons)


def _stamp(model: str) -> list[tuple[int, int]]:
    """Changes when the model's files do."""
    path = locate_archive(model)
    files = sorted(path.glob("*.th")) if path.is_dir() else [path]
    return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
