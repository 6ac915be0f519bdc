"""What c2f-coref knows about a span and its antecedent besides their vectors and distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from allennlp.modules import Embedding
from torch import Tensor, nn


@dataclass
class Metadata:
    """Of the words that are ranked together."""

    sentence_lengths: list[int]
    segments: Tensor  # (words,) the number of each word's segment
    speakers: Tensor  # (words,) one id for each speaker
    genre: str | None


class AntecedentFeatures(nn.Module):
    """Embeds whether the speaker is the same, the genre, and the distance in segments."""

    def __init__(
        self, size: int, speakers: bool, genres: Sequence[str], segment_distances: int
    ) -> None:
        super().__init__()
        self._genre_ids = {genre: number for number, genre in enumerate(genres, 1)}  # 0: any other
        self._farthest = segment_distances - 1
        rows = {
            "speaker": 2 if speakers else 0,
            "genre": len(genres) + 1 if genres else 0,
            "segment": segment_distances,
        }
        self.tables = nn.ModuleDict(
            {name: Embedding(size, num_embeddings=count) for name, count in rows.items() if count}
        )
        self.dim = size * len(self.tables)

    def forward(self, metadata: Metadata, starts: Tensor, antecedents: Tensor) -> list[Tensor]:
        """A (kept, candidates, size) tensor a feature, from the first word of each kept span."""
        speakers, segments = metadata.speakers[starts], metadata.segments[starts]
        ids = {
            "speaker": (speakers[:, None] == speakers[antecedents]).long(),
            "genre": torch.full_like(antecedents, self._genre_ids.get(metadata.genre or "", 0)),
            "segment": (segments[:, None] - segments[antecedents]).clamp(0, self._farthest),
        }
        return [table(ids[name]) for name, table in self.tables.items()]
