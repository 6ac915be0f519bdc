"""From a text as it was laid out to what it says, and who says it."""

from coref_plugin.text import characters, markdown, typesetting
from coref_plugin.text.rewriting import RewrittenText
from coref_plugin.text.speakers import captions, dialogue, mail
from coref_plugin.text.speakers.turn import Label, Transcript


def without_layout(
    text: str, language: str = "en", find_speakers: bool = True
) -> tuple[RewrittenText, Transcript]:
    """Plain text with a blank line wherever a sentence must end; and turns, placed in `text`."""
    plain, found = RewrittenText(text), Transcript()

    def take(transcript: Transcript) -> None:
        for turn in transcript.turns:
            found.turns.append(turn._replace(start=plain.source_of(turn.start, turn.start + 1)[0]))
        found.labels += [Label(*plain.source_of(a, b), name) for a, b, name in transcript.labels]
        plain.apply(transcript.edits)

    plain.apply(characters.edits(text))
    if in_captions := captions.are_captions(plain.text):
        take(captions.read(plain.text, find_speakers))
    else:
        plain.apply(markdown.edits(plain.text))
        if find_speakers:
            take(mail.read(plain))
    if find_speakers and not any(turn.speaker for turn in found.turns):
        take(dialogue.read(plain.text, language, in_captions))
    plain.apply(typesetting.edits(plain.text, language))
    found.turns.sort(key=lambda turn: turn.start)
    return plain, found
