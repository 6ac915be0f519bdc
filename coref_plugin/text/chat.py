"""A list of chat messages as one document."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.validation import Identifier, Text, validated
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.text.tokenise import tokenise

# They write into a conversation without being a party to it.
_BYSTANDERS = ("system", "developer", "tool", "function")


class _Part(BaseModel):
    text: Text | None = None


class _Message(BaseModel):
    role: Identifier | None = Field(None, description="a string")
    name: Identifier | None = Field(None, description="a string")
    content: Text | list[Text | _Part] | None = Field(
        None, description='a string, or a list of parts with "text"'
    )

    @property
    def speaker(self) -> str:
        return " ".join((self.name or "").split() or (self.role or "").split())


def from_messages(
    messages: Sequence[Any],
    *,
    id: str = "",
    language: str = "en",
    find_speakers: bool = True,
    changes: Changes | None = None,
) -> Document:
    """The text is "speaker: content" for each message, with a blank line between two.

    What had to be left out is added to `changes`, or else logged as a warning.
    """
    counted = Changes() if changes is None else changes
    checked = [checked_message(message, number) for number, message in enumerate(messages, 1)]
    addressees = _addressees(checked)
    sentences: list[list[str]] = []
    offsets: list[tuple[int, int]] = []
    speakers: list[str] = []
    labels, pieces, length = [], [], 0
    for message in checked:
        if not (content := _content(message, counted)).strip():
            counted["messages without text left out"] += 1
            continue
        label = f"{message.speaker}: "
        words = [word.span() for word in re.finditer(r"\S+", message.speaker)]
        words.append((len(message.speaker), len(message.speaker) + 1))
        said = tokenise(content, language=language, find_speakers=False, changes=counted)
        labels.append((len(offsets), len(offsets) + len(words) - 2, message.speaker))
        sentences += [[label[start:end] for start, end in words], *said.sentences]
        offsets += [(length + start, length + end) for start, end in words]
        length += len(label)
        offsets += [(length + start, length + end) for start, end in said.offsets or []]
        speakers += [message.speaker] * (len(offsets) - len(speakers))
        pieces.append(label + content)
        length += len(content) + 2
    document = Document(id, sentences, text="\n\n".join(pieces), offsets=offsets)
    if find_speakers and labels:
        document.speakers, document.speaker_labels = speakers, labels
        if addressees:
            document.addressees = [addressees.get(speaker, "") for speaker in speakers]
    if changes is None:
        counted.warn(id or "messages")
    return document


def checked_message(value: Any, number: int) -> _Message:
    try:
        if not isinstance(value, Mapping):
            raise CorefError('expected an object with "content", and "role" or "name"')
        fields = {str(key).lower(): item for key, item in value.items()}
        message = validated(_Message, fields)
        if not message.speaker:
            raise CorefError('"role" or "name" is missing')
        if not fields.keys() & {"content", "tool_calls", "function_call"}:
            raise CorefError('"content" is missing')
    except CorefError as error:
        raise CorefError(f"message {number}: {error}") from None
    return message


def _content(message: _Message, changes: Changes) -> str:
    if not isinstance(message.content, list):
        return message.content or ""
    texts = [part if isinstance(part, str) else part.text for part in message.content]
    changes["parts of messages that are not text left out"] += texts.count(None)
    return "\n\n".join(filter(None, texts))


def _addressees(messages: list[_Message]) -> dict[str, str]:
    """Needed only where bystanders hide a dialogue of two. A system prompt is for the assistant."""
    roles = {message.speaker: (message.role or "").lower() for message in messages}
    parties = [speaker for speaker, role in roles.items() if role not in _BYSTANDERS]
    if len(parties) == len(roles):
        return {}
    addressees = dict(zip(parties, parties[::-1])) if len(parties) == 2 else {}
    assistant = next((speaker for speaker in parties if roles[speaker] == "assistant"), "")
    return {speaker: assistant for speaker in roles if speaker not in parties} | addressees
