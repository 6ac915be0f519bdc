"""A document that grows: the model reads each part once and remembers only its entities."""

from dataclasses import replace
from typing import TYPE_CHECKING

from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError
from coref_plugin.inference.inputs import Input, Mentions, to_document
from coref_plugin.inference.result import Result

if TYPE_CHECKING:
    from coref_plugin.models import stream


class Stream:
    """Made by `Resolver.stream`. Offsets refer to the parts joined with nothing between them."""

    def __init__(self, reader: "stream.Stream", options: "stream.Options", language: str) -> None:
        self._reader = reader
        self._options = options
        self._language = language
        self._parts: list[Document] = []

    def feed(self, part: Input, *, speaker: str = "", mentions: Mentions | None = None) -> None:
        """Read the next chapter or turn. `mentions` count from the start of this part."""
        if (mentions is not None) != bool(self._options.given_mentions):
            raise CorefError("stream(given_mentions=True) and feed(mentions=...) go together")
        document = to_document(part, self._language, mentions)
        if self._parts and (document.text is None) != (self._parts[0].text is None):
            raise CorefError("a stream takes either texts or words, not both")
        if speaker:
            document = replace(document, speakers=[speaker] * len(document.words))
        self._reader.feed(document)
        self._parts.append(document)

    def result(self) -> Result:
        """The clusters of all that was fed so far. The model does no work here."""
        parts = self._parts
        sentences = [sentence for part in parts for sentence in part.sentences]
        whole = Document("", sentences, self._reader.clusters())
        if any(part.speakers for part in parts):
            whole.speakers = [
                name for part in parts for name in part.speakers or [""] * len(part.words)
            ]
        if parts and parts[0].text is not None:
            offsets: list[CharSpan] = []
            shift = 0
            for part in parts:
                offsets += [(start + shift, end + shift) for start, end in part.offsets or []]
                shift += len(part.text or "")
            whole.text, whole.offsets = "".join(part.text or "" for part in parts), offsets
        singletons = bool(self._options.singletons)
        return Result(whole, self._reader.confidences, self._language, singletons)
