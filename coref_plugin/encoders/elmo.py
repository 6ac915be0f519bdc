"""The word vectors of Lee et al. (2018): ELMo, fixed GloVe vectors and a character CNN."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from allennlp.modules import Elmo, Embedding
from allennlp.modules.elmo import batch_to_ids
from allennlp.modules.seq2vec_encoders import CnnEncoder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile
from more_itertools import chunked
from torch import Tensor, nn

from coref_plugin.encoders.segmenter import Segment

_CHARACTERS = 263  # ELMo's bytes, its marks and padding
_BATCH_SENTENCES = 32


class ElmoEncoder(nn.Module, FromParams):
    """`pretrained_file` holds GloVe vectors, of which the first `glove_words` join the archive."""

    def __init__(
        self,
        vocab: Vocabulary,
        options_file: str,
        weight_file: str,
        pretrained_file: str | None = None,
        glove_size: int = 300,
        glove_words: int = 400_000,
    ) -> None:
        super().__init__()
        if pretrained_file:  # AllenNLP removes this key when it loads an archive
            with EmbeddingsTextFile(pretrained_file) as lines:
                words = [line.split(" ", 1)[0] for line in islice(lines, glove_words)]
            vocab.add_tokens_to_namespace(words)
        self._vocab = vocab
        self.elmo = Elmo(options_file, weight_file, num_output_representations=1, dropout=0)
        self.glove = Embedding(
            glove_size, trainable=False, pretrained_file=pretrained_file, vocab=vocab
        )
        self.characters = nn.Embedding(_CHARACTERS, 8)
        self.cnn = CnnEncoder(8, num_filters=50, ngram_filter_sizes=(3, 4, 5))

    def get_output_dim(self) -> int:
        return sum(part.get_output_dim() for part in (self.elmo, self.glove, self.cnn))

    @staticmethod
    def segmenter(sentences: Iterable[list[str]]) -> Iterator[Segment]:
        return (Segment(list(words), [len(words)]) for words in sentences if words)

    def forward(self, segments: Sequence[Segment]) -> Tensor:
        """(words, output_dim)"""
        return torch.cat([self._encode(batch) for batch in chunked(segments, _BATCH_SENTENCES)])

    def _encode(self, segments: Sequence[Segment]) -> Tensor:
        device = self.characters.weight.device
        characters = batch_to_ids([segment.words for segment in segments]).to(device)
        # Or ELMo's LSTM would carry one document's state into the next.
        self.elmo._elmo_lstm._elmo_lstm.reset_states()
        output = self.elmo(characters)
        mask = output["mask"]
        ids = [self._vocab.get_token_index(word) for each in segments for word in each.words]
        parts = (
            output["elmo_representations"][0][mask],
            self.glove(torch.tensor(ids, device=device)),
            self.cnn(self.characters(characters[mask]), None),
        )
        return torch.cat(parts, dim=1)
