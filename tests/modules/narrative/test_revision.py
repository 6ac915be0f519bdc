"""The marks are the linker's choices, before the revision."""

import pytest
from revising import revised, strings

from coref_plugin import formats
from coref_plugin.modules.findings import Findings
from coref_plugin.text.tokenise import tokenise


def speakers(result):
    return [each.speaker and each.speaker.name for each in result.quotations]


@pytest.mark.parametrize(
    "marked",
    [
        '"[1 I] am tired," said [2 Ann].',
        "“[1 I] am tired!” [2 Ann] cried.",
        "‘[1 I] am tired,’ whispered [2 Ann].",
        '[2 Ann] turned to [3 Bo] and said, "[1 I] am tired."',
        '[2 Ann] told [3 Bo]:\n\n"[1 I] am tired."',
        '[2 Ann] sat down. "[1 I] am tired."',
        '[3 Bo] knew it, and [2 Ann] warmly added, "[1 I] am tired."',
        '[3 Bo] came in, and [2 Ann] was saying, "[1 I] am tired."',
        'When [3 Bo] left, [2 Ann] turned and said, "[1 I] am tired."',
        '[3 Bo] asked. "[1 I] am tired," was [2 Ann]\'s answer.',
        '"Well," said [2 Ann], "it is late.\n\n"And [1 I] am tired."',
    ],
)
def test_i_is_whoever_speaks(marked):
    result = revised(marked)
    assert set(speakers(result)) == {"Ann"}
    assert [sorted(m.text for m in cluster) for cluster in result.clusters] == [["Ann", "I"]]


def test_turns_without_a_tag_alternate_and_you_is_the_other():
    turns = '"Go," said [1 Ann].', '"No," said [2 Bo].', '"[2 I] ask [1 you]."', '"[1 I] stay."'
    result = revised("\n\n".join(turns))
    assert speakers(result) == ["Ann", "Bo", "Ann", "Bo"]
    assert strings(result) == ["Ann, I", "Bo, you, I"]


LATER = "The rain went on. " * 400


def test_a_speaker_is_someone_whom_the_narration_has_named_lately():
    start = f"[1 Mr. Gray] left. {LATER}[2 Mr. Holt] came in, and the door shut."
    result = revised(f'{start}\n\n"[1 I] am wet," [1 he] said.')
    assert strings(result) == ["Mr. Holt, I, he"]


def test_a_description_in_a_tag_is_the_speaker_unless_it_is_linked_to_someone_far_off():
    stranger = '[1 Mr. Holt] sat. "[2 I] ask," said [3 the porter].'
    assert strings(revised(stranger, types=["person"])) == ["I, the porter"]
    drifted = f'[1 Mr. Gray] left. {LATER}[2 Mr. Holt] came.\n\n"Rain," said [1 the old man].'
    assert strings(revised(drifted)) == ["Mr. Holt, the old man"]


def test_said_he_stays_with_a_man_who_has_no_name_however_often_another_is_named():
    text = "[1 Mr. Holt] waited. " * 3 + '[2 The surgeon] came.\n\n"[1 I] am sorry," [2 he] said.'
    assert strings(revised(text))[1] == "The surgeon, I, he"


def test_a_group_is_not_the_he_of_said_he():
    text = "[1 Rey] spoke. " + "[2 The guards] left. " * 4 + '\n\n"Stay," [1 he] said.'
    assert speakers(revised(text, types=["person"])) == ["Rey"]


def test_whoever_acts_after_a_turn_speaks_the_next():
    text = '[1 Bo] and [2 Ann] ate. [1 Bo] rose.\n\n"More."\n\n[2 Ann] laughed.\n\n"No."'
    assert speakers(revised(text)) == ["Bo", "Ann"]


def test_a_tale_keeps_its_teller_whoever_is_called_or_says_i_within_it():
    tale = '"It began.\n\n"Well, [2 Small], he cried.\n\n"No," said [3 I].'
    result = revised(f"[1 I] sat. [2 Small] rose. {tale}", types=["person"])
    assert speakers(result) == ["Small"] * 3


def chapters(*turns):
    return "\n\n".join(turns * 30) + f"\n\n{LATER}"


def test_in_a_book_someone_who_never_has_a_tag_is_no_speaker():
    start = chapters('"Yes," said [1 Ann].', '"No," said [2 Bo].')
    scene = '[1 Ann] came in with [3 Toby], and after [3 Toby] came rain.\n\n"Hello."'
    assert speakers(revised(start + scene))[-1] == "Ann"
    assert speakers(revised(scene.replace("[1 Ann] came", "In came [1 Ann]"))) == ["Toby"]


@pytest.mark.parametrize(
    ("words", "who"), [("Oh dear me, so kind!", "Ann"), ("Bah, humbug!", "Bo")]
)
def test_in_a_book_a_turn_goes_to_whoever_talks_like_that(words, who):
    talk = '"Oh dear me, so kind," said [1 Ann].', '"Bah, humbug," said [2 Bo].'
    start = chapters(*talk, '"Tea is on the table," said [3 Cy].')
    scene = f'Rain fell on [1 Ann] and on [2 Bo].\n\n"{words}"'
    assert speakers(revised(start + scene))[-1] == who


def test_a_pronoun_of_the_speakers_gender_starts_no_new_turn():
    result = revised('[2 Mrs. Gray] sat.\n\n"Go," said [1 Mrs. Holt]. "[2 I] stay," [2 she] added.')
    assert speakers(result) == ["Mrs. Holt", "Mrs. Holt"]


@pytest.mark.parametrize("wrong", ["1", "3"])
def test_a_quoted_he_is_neither_its_speaker_nor_long_unnamed(wrong):
    talk = f'"Where is [2 Mr. Holt]? Has [{wrong} he] gone?" said [3 Mr. Cole].'
    assert strings(revised(f"[1 Mr. Gray] left. {LATER}\n\n{talk}")) == ["Mr. Holt, he"]


def test_a_quoted_he_goes_to_the_man_who_is_talked_of_and_not_the_last_one_named():
    talk = (
        '"[2 Mr. Holt] wrote to [4 Mr. Dean]. Has [1 he] gone?" said [3 Ann]. [2 Mr. Holt] had, '
        "and [2 Mr. Holt] would not be back."
    )
    result = revised(f"[1 Mr. Gray] left. {LATER}\n\n{talk}")
    assert strings(result) == ["Mr. Holt, he, Mr. Holt, Mr. Holt"]


@pytest.mark.parametrize("antecedent", ["Mr. Dean", "the porter"])
def test_a_quoted_he_keeps_a_close_antecedent_however_often_another_is_named(antecedent):
    talk = f'"Where is [2 {antecedent}]? Has [2 he] gone?" said [3 Ann].'
    result = revised("[1 Mr. Holt] sat. " * 12 + f"\n\n{talk}")
    assert strings(result)[1] == f"{antecedent}, he"


def test_whoever_is_called_answers():
    result = revised('"Come here, [1 Cy]," said [2 Ann].\n\n"[2 I] will."')
    assert strings(result) == ["Cy, I"]


def test_a_term_in_quotation_marks_is_no_speech_and_a_speaker_may_be_unknown():
    assert revised('[1 Ann] read "My Life" twice.').quotations == []
    (quotation,) = revised('It was dark. "Who is there?"').quotations
    assert (quotation.text, quotation.start, quotation.speaker) == ('"Who is there?"', 13, None)


def test_the_narrator_is_not_a_speaker_whom_he_quotes():
    result = revised('[1 I] knocked. "[1 I] am out," said [2 Bo]. [3 I] left.')
    assert strings(result) == ["I, I", "I, Bo"]


def test_the_narrator_is_not_the_he_of_said_he():
    text = '[2 Bo] came in. [1 I] rose. [1 I] bowed.\n\n"[1 I] am late," said [2 he].'
    assert strings(revised(text, types=["person"])) == ["Bo, I, he", "I, I"]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("Mr. Jones", "Jones", True),
        ("Harriet Smith", "Miss Smith", True),
        ("Harriet Smith", "Harriet", True),
        ("Harriet Smith", "Mrs. Smith", False),
        ("Mr. Knightley", "Mr. John Knightley", False),
        ("Mr. Weston", "Mrs. Weston", False),
        ("Miss Bates", "Mrs. Bates", False),
        ("Ann Rey", "Cy Rey", False),
    ],
)
def test_two_forms_of_a_name_become_one_entity_across_parts(first, second, joined):
    result = revised(f"[1 {first}] came. [1 {first}] sat.", f"Then [1 {second}] left.")
    assert list(map(len, result.clusters)) == [2 + joined]


def test_a_common_surname_joins_a_rarer_full_name_if_there_is_only_one():
    text = "[1 Rey] came. " * 5 + "Then [2 Ann Rey] left."
    assert list(map(len, revised(text).clusters)) == [6]
    assert list(map(len, revised(f"{text} So did [3 Cy Rey].").clusters)) == [5]


def test_a_name_with_a_relative_clause_is_that_name():
    text = "[1 Miss Bates] sat. Then came [2 Miss Bates, who had run]."
    assert strings(revised(text)) == ["Miss Bates, Miss Bates, who had run"]


def test_a_name_that_fits_two_entities_joins_them_once_they_are_one():
    text = "We met [1 Mr. Rey]. We saw [2 Rey], and then [3 Rey]."
    assert list(map(len, revised(text).clusters)) == [3]


@pytest.mark.parametrize(("verb", "speaker"), [("filled", "Ann"), ("said", "the sign")])
def test_a_thing_is_a_speaker_only_after_a_verb_of_speech(verb, speaker):
    text = f'[1 Ann] came. "Look what [2 I] found!" {verb} [3 the sign].'
    assert speakers(revised(text, types=["person", "person", "abstract"])) == [speaker]


def test_a_name_that_two_could_have_joins_neither_and_nor_do_two_of_a_cast():
    assert revised("[1 Ann Rey] met [2 Cy Rey]. Then [3 Rey] left.").clusters == []
    assert revised("[1 Ann Rey] came. Then [2 Ann] left.", fixed=(0, 1)).clusters == []


@pytest.mark.parametrize(
    ("first", "second", "types", "joined"),
    [
        ("the Bank of England", "the Bank of England's", ["organization"], True),
        ("the Netherlands", "Netherlands", ["place"], True),
        ("the Amazon", "Amazon", ["place", "organization"], False),
        ("Brn3c", "Brn3c", ["substance"], True),
        ("Saturday", "Saturday", ["time"], False),
        ("New York", "York", ["place"], False),
        ("the door", "the door", ["object"], False),
    ],
)
def test_entities_of_any_type_with_the_same_name_become_one(first, second, types, joined):
    result = revised(f"We saw [1 {first}]. We liked [2 {second}].", types=types)
    assert len(result.clusters) == joined


@pytest.mark.parametrize(("type", "size"), [("plant", 4), ("place", 3)])
def test_a_name_that_recurs_outweighs_a_type_but_a_person_is_no_place(type, size):
    text = "We saw [1 Clover]. " * 3 + "We liked [2 Clover]."
    assert list(map(len, revised(text, types=["person", type]).clusters)) == [size]


@pytest.mark.parametrize(
    "text",
    ["[1 Water] ran. [2 Water] dripped. They had no water.", "Ann [1 Fax]: 12 Bo [2 Fax]: 13"],
)
def test_a_word_that_only_opens_a_sentence_or_labels_a_field_is_no_name(text):
    assert revised(text, types=["substance"]).clusters == []


def test_a_name_within_a_mention_of_its_entity_is_not_added_again():
    text = "I met [1 a man named [2 Tagore]]. Then [1 Tagore] sang."
    assert strings(revised(text, types=["person"])) == ["a man named Tagore, Tagore"]


@pytest.mark.parametrize(
    ("phrase", "type", "times", "joined"),
    [
        ("the sheep", "animal", 3, True),
        ("the servants", "person", 3, True),
        ("the sheep", "animal", 2, False),
        ("the man", "person", 3, False),
        ("the doors", "object", 3, False),
        ("sheep", "animal", 3, False),
        ("some sheep", "animal", 3, False),
    ],
)
def test_a_description_that_recurs_for_animals_or_groups_is_one_entity(phrase, type, times, joined):
    result = revised(*[f"We saw [1 {phrase}]."] * times, types=[type])
    assert list(map(len, result.clusters)) == [times] * joined


def test_a_recurring_description_holds_in_later_parts_and_without_its_article():
    parts = [*["We fed [1 the hens]."] * 4, "We fed the ducks and [1 hens]."]
    assert list(map(len, revised(*parts, types=["animal"]).clusters)) == [5]


def test_a_few_stray_uses_of_i_make_no_narrator():
    text = f'[1 Ann] sang: [1 I] am free. {LATER}[2 Bo] wrote: [2 I] am not. "Go," said [3 Cy].'
    assert strings(revised(text)) == ["Ann, I", "Bo, I"]


def test_in_tokens_without_paragraphs_only_a_tag_outweighs_the_linker():
    text = '"[2 I] go," said [1 Ann]. [2 Bo] sat. It rained. [3 Cy] left. "[2 I] stay."'
    assert strings(revised(text, as_tokens=True)) == ["I, Ann", "Bo, I"]


def test_quotations_survive_jsonl(tmp_path):
    document = revised('"[1 I] am tired," said [2 Ann]. It was dark.').document
    formats.write([document], tmp_path / "a.jsonl")
    assert next(formats.read(tmp_path / "a.jsonl")).quotations == [(0, 5, (1, 1))]


def test_a_name_belongs_to_whoever_keeps_answering_to_it():
    exchange = '"Come, [1 Miss Rey]," said [2 Bo].\n\n"No," said [3 Ann].\n\n'
    once, often = revised(exchange), revised(exchange * 3)
    assert once.clusters == []
    assert strings(often)[0] == "Miss Rey, Ann, Miss Rey, Ann, Miss Rey, Ann"


def test_a_speaker_whose_only_mention_was_moved_is_unknown():
    findings = Findings(None)
    findings.add((5, 5), 1, 1.0, True, None)
    findings.add_quotations([(0, 3)], speaker=1)
    findings.move((5, 5), 2, 0.6)
    findings.end_part(7)
    assert findings.so_far().of(tokenise('"No," said he.')).quotations == [(0, 3, None)]


def test_a_said_that_leads_to_the_next_quotation_is_not_the_last_ones():
    result = revised('[1 Tom] asked [2 Ann], "Is it so?" [2 She] said, "No."')
    assert speakers(result) == ["Tom", "Ann"]


def test_she_said_is_not_given_to_a_man_who_has_had_no_pronoun_yet():
    result = revised(
        '[1 Nora] looked up. [2 Pete] stood there.\n\n"Come in," [1 she] said.', types=["person"]
    )
    assert strings(result) == ["Nora, she"] and speakers(result) == ["Nora"]


def test_an_i_with_a_name_in_its_tag_is_replaced_however_unsure_the_links():
    result = revised(
        "[1 Ann] sat down.",
        '"[2 I] lost [2 my] hat," said [2 Bo]. "[1 I] took it," [1 she] said.',
    )
    result._confidences.update(dict.fromkeys(result.document.mentions, 0.5))
    assert result.resolved_text(speakers=True, min_confidence=0.9) == (
        'Ann sat down. "Bo lost Bo\'s hat," said Bo. "I took it," she said.'
    )
