"""What the words of a mention share with those of an entity, in constant memory.

A mention has a few hashed keys. An entity counts the keys of its mentions in a fixed number of
buckets. No list of words is involved, so this works in any language.
"""

from collections.abc import Sequence
from zlib import crc32

import torch
from torch import Tensor

from coref_plugin.modules.mentions import Entities

BUCKETS = 2048
_NAMED = 1  # the bucket that counts mentions ending in a name; bucket 0 is for padding
OVERLAP_DIM = 12
_WORDS = 6  # from the front of a mention, where English and its kin have the head
WHOLE, LAST_WORD, FIRST_WORD = 0, 1, 2
KEYS = FIRST_WORD + _WORDS


def stable_hash(text: str) -> int:
    """Above 0, and the same in every process, unlike `hash`."""
    return crc32(text.encode("utf-8", "replace")) + 1


def is_name(text: Sequence[str], first: int, index: int) -> bool:
    """Whether word `index`, in a mention that begins at `first`, has a capital that says so."""
    word = text[index]
    if len(word) < 2 or not word[0].isupper():
        return False
    # Past a full stop or a quotation mark, a capital says nothing.
    return index > first or (
        first > 0 and (text[first - 1][-1:].isalnum() or text[first - 1] == ",")
    )


def keys(text: list[str], first: int, last: int) -> list[int]:
    """The whole string, the last word and the first words. Those of names are negative."""
    last = min(last, len(text) - 1)  # a given mention may run past its segment
    words = text[first : last + 1]
    signed = [
        stable_hash(text[index].lower()) * (-1 if is_name(text, first, index) else 1)
        for index in (last, *range(first, min(last + 1, first + _WORDS)))
    ]
    whole = stable_hash("\n" + " ".join(words).lower())
    return [whole, *signed] + [0] * (KEYS - 1 - len(signed))


def sketch(mention_keys: Tensor) -> Tensor:
    """(mentions, buckets): 1 in the bucket of each key."""
    counts = torch.zeros(len(mention_keys), BUCKETS, device=mention_keys.device)
    counts[:, _NAMED] = mention_keys[:, LAST_WORD] < 0
    return counts.scatter_(1, _bucket(mention_keys), 1.0)


def overlap(mention_keys: Tensor, entities: Entities, mention: Tensor, entity: Tensor) -> Tensor:
    """(OVERLAP_DIM, pairs) for these rows of the two."""
    # Pairs go last, since sums over a short last dimension are slow.
    keys, buckets = (
        table.index_select(0, mention).T.contiguous()
        for table in (mention_keys, _bucket(mention_keys))
    )
    last_keys = entities.last_keys.index_select(0, entity).T
    counts = entities.sketch.take(buckets + entity * BUCKETS)
    seen = counts.clamp(max=1)  # (keys, pairs)
    is_word, in_name = (keys[FIRST_WORD:] != 0).float(), (keys[FIRST_WORD:] < 0).float()
    named = entities.sketch[:, _NAMED].clamp(max=1).index_select(0, entity)
    shared_names = (seen[FIRST_WORD:] * in_name).sum(0)
    columns = [
        (keys[LAST_WORD].abs() == last_keys[LAST_WORD].abs()).float(),
        (keys[WHOLE] == last_keys[WHOLE]).float(),
        named,
        named * (keys[LAST_WORD] < 0) * (1 - seen[LAST_WORD]),  # the names clash
        seen[WHOLE],
        counts[WHOLE] / entities.size.index_select(0, entity),
        counts[WHOLE].clamp(max=20).log1p() / 2,
        seen[LAST_WORD],
        seen[FIRST_WORD],
        (seen[FIRST_WORD:] * is_word).sum(0) / is_word.sum(0),
        shared_names.clamp(max=2),
        (in_name.sum(0) - shared_names).clamp(max=2),  # names that the entity never had
    ]
    return torch.stack(columns)


def _bucket(mention_keys: Tensor) -> Tensor:
    return (mention_keys.abs() % (BUCKETS - 2) + 2) * (mention_keys != 0)
