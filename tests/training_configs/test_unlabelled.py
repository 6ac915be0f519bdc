import runpy

import tiny

FIRST = "Ann Rey was born in a small town on the coast, and she left it at nine."
SECOND = "Her father, who mended nets, had found work in the capital that year."


def test_a_written_text_that_repeats_a_test_is_left_out():
    sifted = runpy.run_path(str(tiny.ROOT / "training_configs/english/unlabelled.py"))["sifted"]
    text = f"{FIRST} {SECOND} Later she"
    (kept,) = sifted([text, f"{FIRST} Later she"], ["Bo was born in a small town on the coast"])
    assert kept.words[-2:] == ["year", "."]
    assert not list(sifted([text], ["bo was born in a small town on the coast , and SHE stayed"]))
