"""Prediction a segment at a time, in batches that run across documents."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import torch
from more_itertools import constrained_batches

from coref_plugin.document import Document, Span
from coref_plugin.models.state import Detected, Options, Scanned, State
from coref_plugin.modules.cursor import Window, windows
from coref_plugin.modules.network import Network

# Subword tokens that go to the encoder together. With int8, several batches are under way at once.
_INT8_BATCH = 512
_CPU_BATCH = 2048
_ACCELERATOR_BATCH = 16384
_PASSAGE_MENTIONS = 160  # of several documents; its tables grow with their square


@dataclass
class Resolution:
    document: Document
    confidences: dict[Span, float]
    """The probability of the choice made for each mention: its link, or starting an entity."""
    detected: Collection[Span] = ()
    """The sure mentions, with the singletons that `document` may leave out."""
    tagged: Collection[Span] = ()
    """Each quoted "I" whose turn has a "said Ann"."""


class DocumentState(State):
    """A state that can be given its text in parts."""

    def feed(self, document: Document) -> None:
        """Read on. Word indices in the results run through all that has been fed."""
        for _ in _read(self._model, [(document, self)], cached=False):
            pass


def resolve(
    model: Network, documents: Iterable[Document], options: Options, cached: bool = False
) -> Iterator[Resolution]:
    """Results in input order, with the encoder's batches running across documents."""
    jobs = ((each, DocumentState(model, options, len(each.words))) for each in documents)
    for document, state in _read(model, jobs, cached):
        found = state.found(document)
        confidences = {span: state.confidences[span] for span in found.mentions}
        yield Resolution(found, confidences, state.detected, state.tagged)


_Job = tuple[Document, DocumentState]
_Step = tuple[_Job, Window | None]  # None marks the end of a document


def _read(model: Network, jobs: Iterable[_Job], cached: bool) -> Iterator[_Job]:
    """Feed each document to its state, and give it back once it has all been read."""

    def steps() -> Iterator[_Step]:
        for job in jobs:
            yield from ((job, window) for window in windows(job[0], model.encoder.segmenter))
            yield job, None

    @torch.inference_mode()
    def encode(batch: Sequence[_Step]) -> tuple[Sequence[_Step], list[Scanned]]:
        _, state = batch[0][0]
        segments = [window.segment for _, window in batch if window]
        with _precision(model):
            return batch, state.scan(model.encode(segments, cached)) if segments else []

    runtime = model.encoder.runtime
    on_cpu = model.encoder.device.type == "cpu"
    batches = constrained_batches(
        steps(),
        _INT8_BATCH if runtime else _CPU_BATCH if on_cpu else _ACCELERATOR_BATCH,
        get_len=lambda step: len(step[1].segment.subwords) if step[1] else 1,
        strict=False,
    )
    for batch, scanned in (runtime.ahead if runtime else map)(encode, batches):
        to_link = zip(((job[1], window) for job, window in batch if window), scanned, strict=True)
        with torch.inference_mode(), _precision(model), _one_thread() if runtime else nullcontext():
            _link(state.detect(window, each) for (state, window), each in to_link)
        for (document, state), window in batch:
            if window is None:
                state.end(document)
                yield document, state


def _link(detected: Iterable[Detected]) -> None:
    """Short documents share a passage: linking takes as many steps for a sentence as for a page.

    Any other window is linked before the next is asked for, which needs its memory.
    """
    short = []
    for each in filter(attrgetter("spans"), detected):
        if each.state.stands_alone(each.window):
            short.append(each)
        else:
            each.state.link([each])
    for texts in constrained_batches(
        short, _PASSAGE_MENTIONS, get_len=lambda each: len(each.spans), strict=False
    ):
        texts[0].state.link(texts)


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _precision(model: Network) -> AbstractContextManager[Any]:
    if model.runtime != "bf16":
        return nullcontext()
    return torch.autocast(model.encoder.device.type, torch.bfloat16)
