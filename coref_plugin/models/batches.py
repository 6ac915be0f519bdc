"""Cuts long training texts into passages, and packs short ones into one.

The head takes about as many operations for a sentence as for a page, and on a GPU their number
decides the time. Its tables grow with the square of the words, though, and a CPU pays for that.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, repeat, takewhile

import torch
from more_itertools import constrained_batches, mark_ends, split_into
from torch import Tensor

from coref_plugin.document import Document
from coref_plugin.encoders.segmenter import Segment
from coref_plugin.modules.cursor import Window, windows
from coref_plugin.modules.mentions import Mentions, Place
from coref_plugin.modules.network import Network
from coref_plugin.modules.supervision import Annotation, end_to_end

_ACCELERATOR_BATCH = 16384  # subword tokens whose graph is held at once


@dataclass
class Texts:
    """One text, or several end to end."""

    words: list[str]
    annotations: Sequence[Annotation]
    starts: list[int]

    def numbers(self, mentions: Mentions) -> Tensor | None:
        """The text of each mention, if there are several."""
        if len(self.starts) == 1:
            return None
        firsts = Place.columns(mentions.place).first.cpu().contiguous()
        return torch.bucketize(firsts, torch.tensor(self.starts), right=True)


@dataclass
class Part:
    """One passage."""

    texts: Texts
    segments: list[Segment]
    """What the encoder reads."""
    windows: list[Window]
    """What the head reads: the same words, in fewer pieces."""
    is_first: bool = True
    is_last: bool = True


_Whole = tuple[Sequence[Annotation], list[Window]]


def batches(
    model: Network, examples: Iterable[tuple[Document, Sequence[Annotation]]]
) -> Iterator[list[Part]]:
    """What the encoder reads together. No batch holds two passages of a text."""
    on_cpu = model.encoder.device.type == "cpu"
    length = model.encoder.segmenter.length
    passage = model.passage_segments * length
    # A model that reads a segment at a time, as the paper's does, may have no memory for more.
    room = passage if on_cpu or model.passage_segments == 1 else max(passage, _ACCELERATOR_BATCH)
    batch: list[Part] = []
    used = 0
    for part in _parts(model, examples, length if on_cpu else passage):
        size = sum(len(segment.subwords) for segment in part.segments)
        if batch and (not part.is_first or used + size > room):
            yield batch
            batch, used = [], 0
        batch.append(part)
        used += size
    if batch:
        yield batch


def _parts(
    model: Network, examples: Iterable[tuple[Document, Sequence[Annotation]]], width: int
) -> Iterator[Part]:
    """No window for the head has more than `width` subwords."""
    alike: dict[str, list[_Whole]] = {}
    for document, annotations in examples:
        texts = Texts(document.words, annotations, [0])
        # Later passages meet a full memory, so they are shorter, to have no more pairs to score.
        sizes = chain([model.passage_segments], repeat(max(model.passage_segments // 3, 1)))
        passages = split_into(windows(document, model.encoder.segmenter), sizes)
        for is_first, is_last, own in mark_ends(takewhile(bool, passages)):
            if is_first and is_last and _subwords(*own) <= width:
                settings = repr([replace(each, clusters=[], types={}) for each in annotations])
                alike.setdefault(settings, []).append((annotations, own))
            else:
                yield Part(texts, *_joined(own, width), is_first, is_last)
    for group in alike.values():
        for pack in constrained_batches(group, width, get_len=lambda whole: _subwords(*whole[1])):
            yield _packed(pack, width)


def _packed(pack: Sequence[_Whole], width: int) -> Part:
    lengths = [sum(len(window.segment.words) for window in own) for _, own in pack]
    starts = list(accumulate(lengths[:-1], initial=0))
    annotations = [end_to_end(each, starts) for each in zip(*(own for own, _ in pack))]
    segments, joined = _joined([window for _, own in pack for window in own], width)
    words = [word for segment in segments for word in segment.words]
    return Part(Texts(words, annotations, starts), segments, joined)


def _joined(parts: list[Window], width: int) -> tuple[list[Segment], list[Window]]:
    runs = constrained_batches(parts, width, get_len=_subwords)
    return [window.segment for window in parts], list(map(_window, runs))


def _window(parts: Sequence[Window]) -> Window:
    whole, speakers = Segment(), []
    for window in parts:
        whole.extend(window.segment)
        speakers += window.speakers or [""] * len(window.segment.words)
    return Window(whole, speakers, [])


def _subwords(*parts: Window) -> int:
    return sum(len(window.segment.subwords) for window in parts)
