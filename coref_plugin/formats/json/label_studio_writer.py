"""Tasks for Label Studio to import, with the clusters as a prediction to correct."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.formats.json.label_studio import DOCUMENT_ID
from coref_plugin.formats.standoff.marked_text import MENTION, RELATION, marked_text, numbered

CONFIG = (
    "labeling_config.xml",
    f"""<View>
  <Relations>
    <Relation value="{RELATION}"/>
  </Relations>
  <Labels name="label" toName="text">
    <Label value="{MENTION}"/>
  </Labels>
  <Text name="text" value="$text"/>
</View>
""",
)


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    """One JSON list, with a task on each line."""
    file.write("[")
    for position, document in enumerate(documents):
        task = json.dumps(_task(document, changes), ensure_ascii=False)
        file.write(f"{',' * bool(position)}\n{task}")
    file.write("\n]\n")


def _task(document: Document, changes: Changes) -> dict[str, Any]:
    """Offsets count characters, and not UTF-16 units."""
    document, chains = marked_text(document, changes)
    text = document.text or ""
    regions: list[dict[str, Any]] = []
    relations: list[dict[str, Any]] = []
    for number, (start, end), is_linked in numbered(chains):
        value = {"start": start, "end": end, "text": text[start:end], "labels": [MENTION]}
        control = {"from_name": "label", "to_name": "text", "type": "labels"}
        regions.append({"id": f"m{number}", **control, "value": value})
        if is_linked:
            ends = {"from_id": f"m{number}", "to_id": f"m{number - 1}"}
            relations.append(
                {**ends, "type": "relation", "direction": "right", "labels": [RELATION]}
            )
    return {
        "data": {"text": text, DOCUMENT_ID: document.id},
        "predictions": [{"model_version": "coref_plugin", "result": regions + relations}],
    }
