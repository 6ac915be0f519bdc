import random
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.scoring import score
from coref_plugin.scoring.counts import METRICS, ROWS, count_clusters, summarise


def clusters(letters):
    return [[(ord(x) - 97, ord(x) - 97) for x in cluster] for cluster in letters.split()]


def scores(gold, predicted, singletons=True):
    return summarise(count_clusters(clusters(gold), clusters(predicted), singletons))


def test_a_perfect_prediction_with_singletons_scores_one():
    result = scores("ab c d", "d ba c")
    assert result["conll"] == 1
    assert all(result[metric] == {"recall": 1, "precision": 1, "f1": 1} for metric in METRICS)


def test_all_singletons_have_no_muc():
    result = scores("a b c", "a b c")
    f1 = [result[metric]["f1"] for metric in ("muc", "b_cubed", "ceaf_e", "ceaf_m", "blanc")]
    assert f1 == [0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("b_cubed", (4 / 3 + 1 / 3 + 1 / 4 + 1) / 7, 4 / 8),
        ("ceaf_m", 4 / 7, 4 / 8),
        ("ceaf_e", 1.3 / 2, 1.3 / 3),
        ("lea", (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 + 4 * 1 / 6) / 8),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("mentions", 6 / 7, 6 / 8),
    ],
)
def test_values_worked_out_from_the_definitions(metric, recall, precision):
    result = scores("abc defg", "ab cd fghi")[metric]
    assert (result["recall"], result["precision"]) == pytest.approx((recall, precision))


def test_exact_match_wants_whole_clusters():
    result = scores("abc de f", "ab c de f")["exact_match"]
    assert (result["recall"], result["precision"]) == (2 / 3, 2 / 4)


def test_lea_finds_a_singleton_only_as_a_singleton():
    assert scores("a b c", "a bc")["lea"]["recall"] == 1 / 3


@pytest.mark.parametrize(
    ("setting", "recall", "precision"),
    [(True, 3 / 4, 3 / 5), ("drop", 1, 1), (False, 1, 1), ("drop-predicted", 2 / 4, 1)],
)
def test_singleton_settings(setting, recall, precision):
    result = scores("ab c d", "ab c x y", setting)["mentions"]
    assert (result["recall"], result["precision"]) == (recall, precision)


def test_an_unknown_singleton_setting_is_refused():
    with pytest.raises(CorefError, match="drop-predicted"):
        scores("ab", "ab", "keep")


def test_a_repeated_span_stays_in_its_first_cluster():
    assert scores("ab cd", "abb bcd") == scores("ab cd", "ab cd")


def test_nothing_scores_zero():
    assert scores("", "")["conll"] == scores("ab", "")["conll"] == scores("", "ab")["conll"] == 0


def random_clusters(generator, mentions, entities):
    found = {}
    for index in range(mentions):
        if generator.random() < 0.8:
            found.setdefault(generator.randrange(entities), []).append((index, index))
    return list(found.values())


def links_and_non_links(side):
    linked = {pair for cluster in side for pair in combinations(sorted(cluster), 2)}
    return linked, set(combinations(sorted(sum(side, [])), 2)) - linked


def test_counting_agrees_with_listing_pairs_and_dense_matching():
    generator = random.Random(0)
    for _ in range(150):
        gold, guess = (random_clusters(generator, 30, generator.randint(1, 14)) for _ in "gp")
        counts = dict(zip(ROWS, count_clusters(gold, guess).tolist(), strict=True))
        sides = links_and_non_links(gold), links_and_non_links(guess)
        for row, key, response in zip(("links", "non_links"), *sides, strict=True):
            both = len(key & response)
            assert counts[row] == [both, len(key), both, len(response)]
        shared = np.array([[len(set(g) & set(p)) for p in guess] for g in gold])
        sizes = np.array([[len(g) + len(p) for p in guess] for g in gold])
        for row, similarity in (("ceaf_m", shared), ("ceaf_e", 2 * shared / sizes)):
            best = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
            assert counts[row][::2] == pytest.approx([best, best])


def test_a_book_with_tens_of_thousands_of_clusters():
    chain = [[(i, i), (i + 1, i + 1)] for i in range(0, 20_000, 2)]
    shifted = [[(i, i), (i + 1, i + 1)] for i in range(1, 20_001, 2)]
    hero = [(i, i) for i in range(30_000, 40_000)]
    result = summarise(count_clusters([*chain, hero], [*shifted, hero]))
    assert result["ceaf_e"]["f1"] == pytest.approx(5_001 / 10_001)


def document(name, words="Ada met Bo", letters="ac"):
    return Document(name, [words.split()], clusters(letters))


def test_documents_are_matched_by_id_and_counts_are_pooled():
    gold = [document("x"), document("y", letters="abc")]
    result = score(gold, [document("y", letters="ab"), document("x")])
    assert result["muc"] == {"recall": 2 / 3, "precision": 1, "f1": 0.8}


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([], "1 missing from the prediction: 'x'"),
        ([document("x"), document("y")], "1 missing from the gold: 'y'"),
        ([document("x"), document("x")], "two predicted documents have the id 'x'"),
        ([document("x", "Ada saw Bo")], "word 1 .* 'met' and the prediction has 'saw'"),
        ([document("x", "Ada met Bo .")], "word 3 .* no more words"),
    ],
)
def test_documents_that_do_not_match_are_an_error(predicted, message):
    with pytest.raises(CorefError, match=message):
        score([document("x")], predicted)
