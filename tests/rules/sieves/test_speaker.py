from parses import clusters, links, subject

I_WON = '" I/PRP/nsubj+1 won/VBD/ccomp+3 , " said/VBD {}/NNP/nsubj-1/PERSON .'
YOU_LOST = '" You/PRP/nsubj+1 lost/VBD . "'


def test_i_is_the_subject_of_the_reporting_verb():
    assert links("speaker", I_WON.format("Ann")) == [("Ann", "I")]


def test_the_verb_may_come_first_and_the_marks_may_be_curly():
    parse = "Ann/NNP/nsubj+1/PERSON said/VBD , ‘ I/PRP/nsubj+1 won/VBD/ccomp-4 . ’"
    assert links("speaker", parse) == [("I", "Ann")]


def test_two_speakers_stay_apart():
    assert clusters(I_WON.format("Ann"), I_WON.format("Tom")) == [["I", "Ann"], ["I", "Tom"]]


def test_you_is_the_speaker_of_the_turn_before():
    parse = 'Ann/NNP/nsubj+1/PERSON said/VBD , " I/PRP/nsubj+1 won/VBD/ccomp-4 . "'
    assert clusters(parse, YOU_LOST) == [["Ann", "I", "You"]]


def test_a_speaker_goes_on_after_the_reporting_clause():
    again = '" I/PRP/nsubj+1 rest/VBP . "'
    assert clusters(I_WON.format("Ann"), again) == [["I", "Ann", "I"]]


def test_a_narrator_is_one_person_and_addresses_nobody():
    sentences = map(subject, ("I/PRP", "you/PRP", "my/PRP$ mind/NN", "you/PRP"))
    assert clusters(*sentences) == [["I", "my"]]


def test_given_labels_name_the_speakers():
    sentences = map(subject, ("I/PRP", "me/PRP", "you/PRP", "Ann/NNP"))
    found = links("speaker", *sentences, speakers=["Ann", "Tom", "Tom", "Tom"])
    assert found == [("you", "I"), ("Ann", "you")]


def test_a_name_in_address_is_you():
    parse = '" You/PRP/nsubj+1 lost/VBD , Tom/NNP/npadvmod-2/PERSON . "'
    assert links("speaker", parse) == [("Tom", "You")]


def test_a_reflexive_is_the_subject():
    parse = "the/DT/det+1 cook/NN/nsubj+1 cut/VBD herself/PRP/dobj-1"
    assert links("speaker", parse) == [("herself", "the cook")]


def test_a_speaker_is_not_she_in_her_own_speech():
    parse = 'Ann/NNP/nsubj+1/PERSON said/VBD , " she/PRP/nsubj+1 won/VBD/ccomp-4 . "'
    assert clusters(parse) == []
