import torch

from coref_plugin.modules.features import bucket


def test_small_counts_have_a_bucket_each_and_large_ones_an_octave():
    counts = torch.tensor([[-3, 0, 1, 4, 5, 7], [8, 15, 16, 31, 32, 10**6]])
    assert bucket(counts, 9).tolist() == [[0, 0, 1, 4, 5, 5], [6, 6, 7, 7, 8, 8]]
