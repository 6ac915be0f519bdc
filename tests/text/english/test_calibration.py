import json
from pathlib import Path

import tiny
from marked import parse

from coref_plugin.text.english import calibration

FILLER = "The rain went on. " * 600


def chances(marked, link=0.9):
    text, (cluster,) = parse(marked)
    return calibration.calibrated(text, cluster, [link] * len(cluster))


def test_the_weights_are_those_that_the_benchmark_fitted():
    fitted = json.loads(Path(tiny.ROOT, "benchmarks/results/calibration.json").read_text())
    assert calibration._WEIGHTS._asdict() == fitted["weights"]


def test_what_a_rule_has_settled_stays():
    assert chances("[1 Mrs. Rey] came. [1 He] met [1 Mrs. Rey].") == [1.0, 0.0, 1.0]
    assert chances("[1 Ada] came. [1 She] sat.", link=1.0) == [1.0, 1.0]


def test_a_link_that_has_no_confidence_gives_none():
    assert chances("[1 Ada] came. [1 She] sat.", link=0.0) == [1.0, 0.0]


def test_the_subject_of_a_text_is_surer_than_somebody_in_passing():
    passing = f"[1 Ada] came. [1 She] sat. {FILLER}"
    subject = passing.replace("The rain", "[1 Ada]", 20)
    assert chances(passing)[1] < 0.9 < chances(subject)[1]


def test_mentions_far_away_count_for_nothing():
    near = f"[1 Ada] came. [1 She] sat. {FILLER}"
    assert chances(near + "[1 Ada] left. " * 50)[1] == chances(near)[1]


def test_many_unlike_descriptions_cast_doubt():
    text = "[1 Ada] came. [1 {}] sat. [1 {}] rose. [1 Ada] left. [1 She] ran. " + FILLER
    unlike, alike = text.format("The pilot", "The cook"), text.format("Ada", "Ada")
    assert chances(unlike)[-1] < chances(alike)[-1]


def test_the_same_link_is_surer_in_a_short_text():
    short = "[1 Ada] came. [1 She] sat."
    assert chances(short)[1] > chances(f"{short} {FILLER}")[1]
