"""One model for several annotation guidelines, told apart by an embedding of their name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import torch
from allennlp.common import FromParams
from torch import nn

from coref_plugin.errors import CorefError
from coref_plugin.modules.span_embedder import EncodedSegment

# Only its own corpus moves an embedding, so it takes larger steps than the shared weights do.
_GAIN = 4.0


@dataclass(frozen=True)
class Convention(FromParams):
    """How to predict under one set of guidelines. None keeps the model's own setting."""

    singletons: bool | None = None
    mention_threshold: float | None = None
    link_threshold: float | None = None


class Conventions(nn.Module):
    """Scales and shifts each word vector by the guidelines' embedding, which starts at zero.

    A name that begins with an underscore labels training data, and is not offered to users.
    """

    def __init__(self, dim: int, settings: Mapping[str, Convention], default: str | None) -> None:
        super().__init__()
        if bad := [name for name in settings if not name.isidentifier()]:
            raise CorefError(f"the name of conventions must be one word, and {bad[0]!r} is not")
        self._settings = dict(settings)
        self.embeddings = nn.ParameterDict({name: torch.zeros(2, dim) for name in settings})
        self.names = [name for name in settings if not name.startswith("_")]
        if settings and default is None:
            raise CorefError(f"set default_conventions to one of {', '.join(self.names)}")
        self.default = default
        self.settings(default)

    def settings(self, name: str | None) -> Convention:
        """Those of `name`, or of the default. Refuses a name that the model does not know."""
        name = self.default if name is None else name
        if name is None:
            return Convention()
        if not self._settings:
            raise CorefError(f"this model knows one set of guidelines, so it cannot use {name!r}")
        if name not in self._settings:
            raise CorefError(f"there are no conventions {name!r}; choose {', '.join(self.names)}")
        return self._settings[name]

    def forward(self, segment: EncodedSegment, name: str | None) -> EncodedSegment:
        if self.default is None:
            return segment
        scale, shift = _GAIN * self.embeddings[name or self.default]
        return replace(segment, vectors=segment.vectors * (1 + scale) + shift)
