"""Train a model further on your own annotated files, and say whether it got better."""

import argparse
import shlex
from pathlib import Path

from coref_plugin import formats
from coref_plugin.archive.contents import Stored, locate, unpacked
from coref_plugin.cli.inputs import add_input_options
from coref_plugin.cli.models import add_model_options, quiet_libraries
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.inference.resolver import cuda_device, load_model
from coref_plugin.training.adapt import data
from coref_plugin.training.adapt.config import Plan, jsonnet

_FEW_MENTIONS = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="MY_FILES", nargs="+", help="annotated files or folders")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a new folder")
    parser.add_argument("--dev", metavar="PATH", help="to score on (default: a fifth of MY_FILES)")
    add_model_options(parser)
    parser.add_argument("--epochs", type=int, help="default: 5 to 30, more for fewer documents")
    parser.add_argument("--seed", type=int, default=1, help="of the split and of training")
    parser.add_argument(
        "--slim", action="store_true", help="leave the encoder out of the archive; it is fetched"
    )
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    folder = Path(args.output).expanduser().absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CorefError(f"{args.output} already holds something: name a new folder, or remove it")
    if args.epochs is not None and args.epochs < 1:
        raise CorefError("--epochs must be at least 1")
    if not 0 <= args.seed < 2**32:
        raise CorefError(f"--seed must be from 0 to {2**32 - 1}")
    documents = _read(args.inputs, args)
    train, dev = (
        (documents, _read([args.dev], args)) if args.dev else data.hold_out(documents, args.seed)
    )
    plan = Plan(
        source=_lasting_name(args.model),
        folder=folder,
        singletons=data.marks_singletons(documents),
        span_width=data.span_width(train),
        epochs=args.epochs or data.epochs(train),
        seed=args.seed,
        slim=args.slim,
        cuda_device=cuda_device(args.device),
        encoder_folder=args.encoder_folder and str(Path(args.encoder_folder).absolute()),
    )
    print(f"train: {_sizes(train)}\nheld out: {_sizes(dev)}")
    if repeated := {tuple(d.words) for d in train} & {tuple(d.words) for d in dev}:
        print(f"warning: held-out documents that are also in the training data: {len(repeated)}")
    marked = "marked, so they are learned and scored" if plan.singletons else "not marked"
    print(f"singletons: {marked}\nlongest span: {plan.span_width} words\nepochs: {plan.epochs}")

    with quiet_libraries(args.quiet):
        model = load_model(args.model, "torch", args.device, args.encoder_folder)
        from coref_plugin.training.adapt import training

        before = training.f1(model, dev, plan.singletons)
        del model
        print(f"CoNLL F1 before: {100 * before:.1f}", flush=True)
        formats.write(train, folder / "train.jsonl")
        formats.write(dev, folder / "dev.jsonl")
        with unpacked(args.model) as source:
            config = jsonnet(plan, Stored(source).config)
        (folder / "config.jsonnet").write_text(config, encoding="utf-8")
        after = training.train(folder / "config.jsonnet", plan.epochs * len(train), args.quiet)
    print(f"CoNLL F1 after:  {100 * after:.1f}")
    print(verdict(before, after, args.model, Path(args.output, "model.tar.gz")))
    if sum(len(document.mentions) for document in dev) < _FEW_MENTIONS:
        print("The held-out set is small, so these scores are rough.")
    return 0


def verdict(before: float, after: float, source: str, archive: Path) -> str:
    gain = round(100 * after, 1) - round(100 * before, 1)
    if gain > 0:
        return (
            f"The model got better by {gain:.1f} points, at its best epoch. To use it:\n"
            f"  coref predict TEXTS --model {shlex.quote(str(archive))}"
        )
    change = f"got worse by {-gain:.1f} points" if gain else "did not improve"
    return f"The model {change}. Keep using {source}, or add documents and check their labels."


def _read(paths: list[str], args: argparse.Namespace) -> list[Document]:
    options = {"encoding": args.encoding, "fold": args.fold, "language": args.language}
    documents: list[Document] = []
    for path in paths:
        documents += formats.read(
            path, args.input_format, relations=args.relation or (), merge=True, **options
        )
    if not any(document.clusters for document in documents):
        raise CorefError(
            f"{', '.join(paths)}: no mention is marked, so there is nothing to learn or score. "
            "Annotate some documents first, or correct the output of `coref predict`"
        )
    return documents


def _lasting_name(model: str) -> str:
    """A bundled model's name, or a path that holds from any folder."""
    path = locate(model)
    return str(path.absolute()) if path == Path(model).expanduser() else model


def _sizes(documents: list[Document]) -> str:
    words = sum(len(document.words) for document in documents)
    mentions = sum(len(document.mentions) for document in documents)
    plural = "" if len(documents) == 1 else "s"
    return f"{len(documents):,} document{plural}, {words:,} words, {mentions:,} mentions"
