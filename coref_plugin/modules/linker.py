"""The mention-to-entity score, s_a."""

from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import torch
from allennlp.common import FromParams, Lazy
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from coref_plugin.modules.agreement import Agreement
from coref_plugin.modules.dense import Dense
from coref_plugin.modules.dropout import RowDropout
from coref_plugin.modules.features import PairFeatures, bucket
from coref_plugin.modules.mentions import Entities, Mentions

_SIZE_BUCKETS = 9
# Pairs times hidden units that are held at once. At the paper's width and with no eviction, the
# pairs of one segment of a long document would otherwise fill a GPU.
_MAX_ACTIVATIONS = 2**26
_CACHED_ACTIVATIONS = 2**19  # what a CPU works through fastest

_Rows = TypeVar("_Rows", Mentions, Entities)


@dataclass
class Side(Generic[_Rows]):
    """Mentions or entities, and the part of the work that each shares among its pairs."""

    rows: _Rows
    factor: Tensor
    term: Tensor
    pronouns: Tensor | None


class Linker(nn.Module, FromParams):
    """One hidden layer over a mention, an entity, their product and some features.

    The layer is split by input, so a mention's or an entity's term is worked out once and not for
    each pair. The defaults are the paper's. `features` are named in `features.py`, and are taken
    against the entity's last mention. `history` adds that mention's vector and the entity's size.
    `product_size` narrows the vectors before their product. `agreement` adds a score of its own.
    """

    def __init__(
        self,
        span_dim: int,
        hidden_size: int = 3000,
        dropout: float = 0.4,
        features: list[str] | None = None,
        feature_size: int | None = 20,
        product_size: int | None = None,
        history: bool = False,
        agreement: Lazy[Agreement] | None = None,
    ) -> None:
        super().__init__()
        self.history = history
        self._features = PairFeatures(features or ["pieces"])
        feature_dim = self._features.dim
        entity_dim = 2 * span_dim + _SIZE_BUCKETS if history else span_dim
        product_size = product_size or (span_dim if history else None)
        self.feature_embedding = _narrowing(feature_dim, feature_size)
        self.mention_factor = _narrowing(span_dim, product_size)
        self.entity_factor = _narrowing(entity_dim, product_size)
        self.mention_term = Dense(span_dim, hidden_size)
        self.entity_term = Dense(entity_dim, hidden_size, bias=False)
        self.product_term = Dense(product_size or span_dim, hidden_size, bias=False)
        self.feature_term = Dense(feature_size or feature_dim, hidden_size, bias=False)
        if not feature_size:
            nn.init.normal_(self.feature_term.weight, std=0.25)  # few of its inputs are not 0
        self.output = nn.Sequential(
            nn.ReLU(inplace=True), RowDropout(dropout), nn.Linear(hidden_size, 1)
        )
        self.agreement = agreement.construct(span_dim=span_dim) if agreement else None

    def forward(self, mentions: Mentions, entities: Entities, pairs: Tensor) -> Tensor:
        """(pairs,) scores for (pairs, 2) rows of `mentions` and of `entities`."""
        return self.scores(self.of_mentions(mentions), self.of_entities(entities), *pairs.unbind(1))

    def of_mentions(self, mentions: Mentions) -> Side[Mentions]:
        own = mentions.vector
        return Side(mentions, self.mention_factor(own), self.mention_term(own), self._pronouns(own))

    def of_entities(self, entities: Entities) -> Side[Entities]:
        summary = self._summarise(entities)
        factor, term = self.entity_factor(summary), self.entity_term(summary)
        return Side(entities, factor, term, self._pronouns(entities.vector))

    def scores(
        self, mentions: Side[Mentions], entities: Side[Entities], mention: Tensor, entity: Tensor
    ) -> Tensor:
        """(pairs,) for these rows of the two."""

        def score(mention: Tensor, entity: Tensor) -> Tensor:
            factor = mentions.factor.index_select(0, mention)
            hidden = self.product_term(factor * entities.factor.index_select(0, entity))
            hidden += mentions.term.index_select(0, mention)
            hidden += entities.term.index_select(0, entity)
            features = self._features(mentions.rows, entities.rows, mention, entity)
            hidden += self.feature_term(self.feature_embedding(features))
            return self.output(hidden).squeeze(1).float()

        size = max(1, self._pairs_at_once(mention))
        # The backward pass works each chunk out again, so it too holds one at a time.
        recomputes = len(mention) > size and torch.is_grad_enabled()
        run = partial(checkpoint, score, use_reentrant=False) if recomputes else score
        scores = torch.cat(list(map(run, mention.split(size), entity.split(size))))
        if self.agreement:
            return scores + self.agreement(mentions.pronouns, entities.pronouns)[mention, entity]
        return scores

    def estimates(self, mentions: Side[Mentions], entities: Side[Entities]) -> Tensor:
        """(mentions, entities): the scores roughly, and up to a constant for each mention.

        With x / 2 in the place of ReLU and no features, they are one product of two matrices.
        """
        weights = next(self.output.parameters())[0] / 2
        factor = mentions.factor * (weights @ self.product_term.weight)
        table = factor @ entities.factor.T + entities.term @ weights
        if self.agreement:
            return table + self.agreement(mentions.pronouns, entities.pronouns)
        return table

    def _pronouns(self, vectors: Tensor) -> Tensor | None:
        return self.agreement.chances(vectors) if self.agreement else None

    def _pairs_at_once(self, indices: Tensor) -> int:
        in_cache = indices.is_cpu and not torch.is_grad_enabled()
        room = _CACHED_ACTIVATIONS if in_cache else _MAX_ACTIVATIONS
        return room // self.product_term.out_features

    def _summarise(self, entities: Entities) -> Tensor:
        if not self.history:
            return entities.vector
        size = nn.functional.one_hot(bucket(entities.size - 1, _SIZE_BUCKETS), _SIZE_BUCKETS)
        return torch.cat([entities.vector, entities.last_vector, 4.0 * size], dim=1)


def _narrowing(input_dim: int, size: int | None) -> nn.Module:
    return Dense(input_dim, size) if size else nn.Identity()
