"""`coref predict` as one call: its paths and options are checked, and then the job runs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import STANDARD, AnyPath, is_stream, same_file
from coref_plugin.archive.unpacking import lasting_name, locate, model_keys
from coref_plugin.errors import CorefError, OverwriteError
from coref_plugin.formats.writing import by_suffix, writes_folder
from coref_plugin.inference.corpus.job import Job, Summary
from coref_plugin.inference.corpus.outputs import Writer, output_format, table_writer
from coref_plugin.inference.corpus.parts import Worker
from coref_plugin.inference.corpus.prediction import Prediction
from coref_plugin.inference.corpus.shards import write_shards
from coref_plugin.inference.inputs import GivenCast, to_cast
from coref_plugin.inference.loading import DEFAULT_MODEL, DEFAULT_RUNTIME
from coref_plugin.inference.result import check_min_confidence
from coref_plugin.text.english.resolved_text import require_english
from coref_plugin.text.identification import AUTO


def predict_files(
    inputs: AnyPath | Sequence[AnyPath],
    output: AnyPath = STANDARD,
    *,
    to: str | None = None,
    gold: AnyPath | None = None,
    model: AnyPath = DEFAULT_MODEL,
    runtime: str = DEFAULT_RUNTIME,
    device: str = "cpu",
    encoder_folder: AnyPath | None = None,
    singletons: bool = False,
    threshold: float = 0.0,
    conventions: str | None = None,
    given_mentions: bool = False,
    cast: GivenCast | None = None,
    descriptions: bool = False,
    speakers: bool = False,
    min_confidence: float | None = None,
    ray: str | None = None,
    quiet: bool = False,
    **reading: Any,
) -> Summary:
    """Resolve files and folders into one output. `reading` takes the options of `formats.read`.

    Bad documents are reported and skipped. A run that writes a file resumes after a kill.
    With `ray`, a cluster's address or "local", the output is a folder of shards.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    of_table = bool(reading.get("text_column"))
    to = output_format(to, output, of_table)
    is_folder = Path(output).expanduser().is_dir() or os.fspath(output).endswith("/")
    if is_folder and ray is None and not (to in formats.WRITABLE and writes_folder(output, to)):
        raise CorefError(f"{output} is a folder; name a file to write")
    output = output if is_stream(output) else Path(output).expanduser()
    worker = Worker.from_environment()
    if worker.count > 1 and any(map(is_stream, [*paths, output])):
        raise CorefError("under torchrun, the input and the output (-o) must be files")
    locate(model)
    language = reading.get("language") or model_keys(model).get("language", "en")
    if language != "en":
        reading["language"] = language
    if to != "resolved" and (descriptions or speakers or min_confidence is not None):
        raise CorefError("--descriptions, --speakers and --min-confidence go with --to resolved")
    check_min_confidence(min_confidence)
    if isinstance(cast, str | os.PathLike) and same_file(cast, output):
        raise OverwriteError(Path(cast))
    cast = to_cast(cast, reading.get("encoding"))
    writer = _writer(to, gold, singletons, paths, output, reading)
    writer = replace(
        writer, cast=cast, descriptions=descriptions, speakers=speakers, language=language
    )
    options: dict[str, Any] = {
        "singletons": singletons,
        "threshold": threshold,
        "conventions": conventions,
    }
    options |= {"cast": cast, "given_mentions": given_mentions, "language": language}
    device = f"cuda:{worker.local_rank}" if device == "cuda" else device
    predict = Prediction(
        lasting_name(model),
        runtime,
        device,
        encoder_folder,
        options,
        to == "resolved",
        min_confidence,
        quiet,
    )
    reading["with_text"] = True
    if ray is not None:
        return _on_ray(ray, paths, reading, predict, writer, output, quiet)
    table = table_writer(writer, output, of_table)
    job = Job(table or writer, worker, quiet)
    reading["skip_bad"] = job.skip
    reading["exclude" if _is_earlier_output(output, paths, reading) else "output"] = output
    documents = formats.read(paths, **reading, on_rows=table.keep if table else None)
    predict([])  # options that the model refuses are the command's fault, and no document's
    if is_stream(output):
        return job.to_stream(documents, predict, output)
    output = Path(output).resolve() if is_folder else Path(output)
    return job.to_file(documents, predict, output, predict.identity())


def _on_ray(
    address: str,
    paths: list[AnyPath],
    reading: dict[str, Any],
    predict: Prediction,
    writer: Writer,
    output: AnyPath,
    quiet: bool,
) -> Summary:
    folder = Path(output).resolve()
    if any(map(is_stream, [*paths, output])):
        raise CorefError("with --ray, name the input's files and the output's folder (-o)")
    absolute = [os.path.abspath(Path(path).expanduser()) for path in paths]
    for path in (Path(each).resolve() for each in absolute):
        if folder.is_relative_to(path) or path.is_relative_to(folder):
            raise CorefError(f"with --ray, the output's folder must lie apart from {path}")
    formats.read(paths, **reading)  # a wrong path is reported before a cluster is started
    return write_shards(address, absolute, reading, predict, writer, folder, quiet)


def _is_earlier_output(output: AnyPath, paths: list[AnyPath], reading: dict[str, Any]) -> bool:
    """Whether `output` lies in a folder of the input, and has no document but that folder's."""
    folders = [path for path in paths if Path(path).is_dir()]
    inside = any(Path(output).resolve().is_relative_to(Path(path).resolve()) for path in folders)
    if not (inside and Path(output).is_file() and by_suffix(output)):
        return False
    try:
        own = {document.id for document in formats.read(output)}
    except CorefError:
        return False
    silent: dict[str, Any] = reading | {"skip_bad": lambda error: None, "exclude": output}
    others = formats.read([path for path in paths if not is_stream(path)], **silent)
    return own <= {document.id for document in others}


def _writer(
    format: str,
    gold: AnyPath | None,
    singletons: bool,
    paths: list[AnyPath],
    output: AnyPath,
    reading: dict[str, Any],
) -> Writer:
    if format == "resolved" and reading.get("language") != AUTO:
        require_english(reading.get("language") or "en")
    if gold is None:
        return Writer(format)
    if format != "html":
        raise CorefError("--gold goes with HTML output; for figures, use `coref score`")
    own: dict[str, Any] = {"merge": True, "output": output} | (
        {} if gold in paths else {"format": None, "text_column": None, "id_column": None}
    )
    documents = formats.read(gold, **reading | own)
    return Writer(format, {document.id: document for document in documents}, singletons)
