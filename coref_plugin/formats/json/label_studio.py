"""Label Studio's JSON export: regions of a Text, and relations between them."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from coref_plugin._util.validation import Identifier, Whole, Words, validated
from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError, FormatError
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.links import Links
from coref_plugin.formats.standoff.quotes import Quote, place

PATTERNS = ("*.json",)
DOCUMENT_ID = "coref_id"
"""Our field of a task's data. Label Studio numbers the tasks afresh as it imports them."""
# How a task names a text that is kept elsewhere.
ADDRESSES = ("/data/", "http://", "https://", "s3://", "gs://", "azure-blob://")


class _Task(BaseModel):
    id: Identifier | None = None
    data: dict[str, Any]
    annotations: list[dict[str, Any]] | None = None
    completions: list[dict[str, Any]] | None = None
    """The name of `annotations` in old exports."""
    predictions: list[Any] | None = None


class _Result(BaseModel):
    id: Identifier | None = None
    type: Any = None
    from_name: Any = None
    to_name: Any = None
    value: dict[str, Any] = {}
    from_id: Identifier | None = None
    to_id: Identifier | None = None
    labels: Words | None = None


class _Annotation(BaseModel):
    result: list[_Result]


class _Region(BaseModel):
    start: Whole
    end: Whole
    text: Any = None
    labels: Words | None = None


def parse(source: Source) -> Iterator[Document]:
    for position, (line, value) in enumerate(source.json_values()):
        with source.one_document(line):
            task = _task(value)
            name = str(task.data.get(DOCUMENT_ID) or task.id or position)
            with source.at(line, f"task {name}: "):
                if annotation := _annotation(task, source):
                    yield _document(name, task.data, annotation, line, source)


def _task(value: Any) -> _Task:
    if isinstance(value, dict):
        if isinstance(value.get("task"), dict):  # Target storage keeps one annotation a file.
            value = {**value["task"], "annotations": [value]}
        if not isinstance(value.get("data"), dict):
            raise CorefError(
                'this task has no "data", so it looks like a JSON-MIN export, which holds no '
                'relations. Export the project again, and choose the format "JSON"'
            )
    return validated(_Task, value)


def _annotation(task: _Task, source: Source) -> _Annotation | None:
    """The one marked as ground truth, or else the latest.

    An export has a list of annotations for every task, so predictions are read only from tasks
    that are yet to be imported. What nobody has checked must not pass for labelled data.
    """
    if task.annotations is None and task.completions is None and task.predictions:
        source.changes["tasks read from their pre-annotation"] += 1
        return validated(_Annotation, task.predictions[-1])
    found = [a for a in task.annotations or task.completions or [] if not a.get("was_cancelled")]
    if not found:
        source.changes["tasks with no annotation skipped"] += 1
        return None
    source.changes["other annotations of the same task ignored"] += len(found) - 1
    chosen = max(
        reversed(found), key=lambda a: (bool(a.get("ground_truth")), str(a.get("updated_at", "")))
    )
    return validated(_Annotation, chosen)


def _document(
    name: str, data: dict[str, Any], annotation: _Annotation, line: int, source: Source
) -> Document:
    links = Links(source)
    regions: dict[str, tuple[Quote, list[str]]] = {}
    targets = set()
    for number, result in enumerate(annotation.result):
        if result.type == "relation":
            links.relation([result.from_id, result.to_id], result.labels or [], line)
        elif "startOffset" in result.value:
            raise CorefError(
                "only regions of a <Text> can be read, not of <HyperText> or <Paragraphs>"
            )
        elif "start" in result.value:
            region = validated(_Region, result.value)
            words = region.text if isinstance(region.text, str) else None
            quote = Quote(line, [(region.start, region.end)], words, may_be_partial=True)
            # Each control that was used on a region gives one result.
            key = result.id or str(number)
            regions.setdefault(key, (quote, []))[1].extend(region.labels or [])
            if answer := _answer(result.value):
                links.attribute(key, str(result.from_name), answer)
            targets.add(str(result.to_name))
        else:
            source.changes["results that are not regions or relations ignored"] += 1
    if len(targets) > 1:
        raise CorefError(
            f"regions lie in several texts ({', '.join(sorted(targets))}); one is read"
        )
    text, spans = _placed(data, targets, [quote for quote, _ in regions.values()], source)
    for (key, (_, labels)), span in zip(regions.items(), spans):
        links.mention(key, span, labels)
    return links.document(text, name)


def _answer(value: dict[str, Any]) -> str:
    """What was typed or chosen for a region, in a TextArea, a Number or Choices."""
    lists = (value.get(key) for key in ("text", "choices"))
    given = next((found for found in lists if isinstance(found, list)), [value.get("number", "")])
    return " ".join(map(str, given)).strip()


def _placed(
    data: dict[str, Any], targets: set[str], quotes: list[Quote], source: Source
) -> tuple[str, list[CharSpan]]:
    """The export does not say which field was shown, so take the likeliest that the quotes fit."""
    keys = [key for key, value in data.items() if isinstance(value, str) and key != DOCUMENT_ID]
    keys.sort(key=lambda key: (key not in targets, key != "text", -len(data[key])))
    texts = [data[key] for key in keys]
    texts = [text for text in texts if not text.startswith(ADDRESSES) or len(text.split()) > 1]
    if not texts:
        raise CorefError('"data" holds no text; import the text itself, and not its address')
    errors = []
    for text in texts:
        try:
            return place(text, quotes, source)
        except FormatError as error:
            errors.append(error)
    raise CorefError(errors[0].cause)
