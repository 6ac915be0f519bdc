"""Label Studio's JSON export: regions of a Text, and relations between them."""

from collections.abc import Iterator
from typing import Any

from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError, FormatError
from coref_plugin.formats import values
from coref_plugin.formats.links import Links
from coref_plugin.formats.quotes import Quote, place
from coref_plugin.formats.source import Source
from coref_plugin.formats.tokenise import tokenise

PATTERNS = ("*.json",)
# How a task names a text that is kept elsewhere.
ADDRESSES = ("/data/", "http://", "https://", "s3://", "gs://", "azure-blob://")


def parse(source: Source) -> Iterator[Document]:
    for position, (line, task) in enumerate(source.json_values()):
        with source.at(line):
            task = _task(task)
            name = values.identifier(task.get("id", position), "id")
        with source.at(line, f"task {name}: "):
            annotation = _annotation(task, source)
            document = (
                _document(name, task["data"], annotation, line, source) if annotation else None
            )
        if document:
            yield document


def _task(value: Any) -> dict[str, Any]:
    task = values.mapping(value, "task")
    if isinstance(task.get("task"), dict):  # Target storage keeps one annotation a file.
        task = {**task["task"], "annotations": [task]}
    if not isinstance(task.get("data"), dict):
        raise CorefError(
            'this task has no "data", so it looks like a JSON-MIN export, which holds no '
            'relations. Export the project again, and choose the format "JSON"'
        )
    return task


def _annotation(task: dict[str, Any], source: Source) -> dict[str, Any] | None:
    """The one marked as ground truth, or else the latest."""
    listed = task.get("annotations") or task.get("completions") or []
    found = [
        values.mapping(a, "annotations") for a in values.sequence(listed, "annotations", "a list")
    ]
    found = [annotation for annotation in found if not annotation.get("was_cancelled")]
    if not found:
        source.changes["tasks with no annotation skipped"] += 1
        return None
    source.changes["other annotations of the same task ignored"] += len(found) - 1
    return max(
        reversed(found), key=lambda a: (bool(a.get("ground_truth")), str(a.get("updated_at", "")))
    )


def _document(
    name: str, data: dict[str, Any], annotation: dict[str, Any], line: int, source: Source
) -> Document:
    links = Links(source)
    regions: dict[str, tuple[Quote, list[str]]] = {}
    targets = set()
    for number, item in enumerate(values.sequence(annotation.get("result"), "result", "a list")):
        result = values.mapping(item, "result")
        if result.get("type") == "relation":
            ends = [values.identifier(result.get(key), key) for key in ("from_id", "to_id")]
            links.relation(ends, _labels(result), line)
        elif "start" in (value := values.mapping(result.get("value", {}), "value")):
            key = values.identifier(result.get("id", number), "id")
            # Each control that was used on a region gives one result.
            regions.setdefault(key, (_quote(value, line), []))[1].extend(_labels(value))
            targets.add(str(result.get("to_name")))
        else:
            source.changes["results that are not regions or relations ignored"] += 1
    if len(targets) > 1:
        raise CorefError(
            f"regions lie in several texts ({', '.join(sorted(targets))}); one is read"
        )
    text, spans = _placed(data, targets, [quote for quote, _ in regions.values()], source)
    for (key, (_, labels)), span in zip(regions.items(), spans):
        links.mention(key, span, labels)
    return tokenise(
        text,
        id=name,
        language=source.language,
        char_clusters=links.clusters(),
        changes=source.changes,
    )


def _labels(value: dict[str, Any]) -> list[str]:
    return values.strings(value.get("labels") or [], "labels", "a list of strings")


def _quote(value: dict[str, Any], line: int) -> Quote:
    start, end, words = value["start"], value.get("end", ""), value.get("text")
    if "startOffset" in value:
        raise CorefError("only regions of a <Text> can be read, not of <HyperText> or <Paragraphs>")
    if not (values.is_whole(start) and values.is_whole(end)):
        raise values.unexpected([start, end], "start", 'a whole number, as must "end"')
    return Quote(line, [(int(start), int(end))], words if isinstance(words, str) else None)


def _placed(
    data: dict[str, Any], targets: set[str], quotes: list[Quote], source: Source
) -> tuple[str, list[CharSpan]]:
    """The export does not say which field was shown, so take the likeliest that the quotes fit."""
    keys = [key for key, value in data.items() if isinstance(value, str)]
    keys.sort(key=lambda key: (key not in targets, key != "text", -len(data[key])))
    texts = [data[key] for key in keys]
    texts = [text for text in texts if not text.startswith(ADDRESSES) or " " in text]
    if not texts:
        raise CorefError('"data" holds no text; import the text itself, and not its address')
    errors = []
    for text in texts:
        try:
            return place(text, quotes, source)
        except FormatError as error:
            errors.append(error)
    raise CorefError(errors[0].cause)
