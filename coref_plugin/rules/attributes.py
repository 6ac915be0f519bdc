"""Number, gender, animacy, person and entity label, from the parse and the word lists."""

from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.parsing import Word

# forms: person, number, gender, animacy
_PARADIGMS = {
    "i me my mine myself": ("I", "singular", "", "animate"),
    "we us our ours ourselves": ("we", "plural", "", "animate"),
    "you your yours ye": ("you", "", "", "animate"),
    "yourself thou thee thy thine thyself": ("you", "singular", "", "animate"),
    "yourselves": ("you", "plural", "", "animate"),
    "he him his himself": ("he", "singular", "male", "animate"),
    "she her hers herself": ("she", "singular", "female", "animate"),
    "it its itself": ("it", "singular", "neuter", "inanimate"),
    "they them their theirs themselves 'em": ("they", "plural", "", ""),
}
PRONOUNS = {form: values for forms, values in _PARADIGMS.items() for form in forms.split()}
PLACES = {"GPE", "LOC", "FAC"}


def assign_attributes(mention: ParsedMention, lexicon: Lexicon) -> None:
    if mention.is_pronoun:
        values = PRONOUNS.get(mention.text, ("", "", "", ""))
        mention.person, mention.number, mention.gender, mention.animacy = values
    elif mention.kind == "list":
        mention.number = "plural"
        mention.animacy = _animacy(mention, lexicon)
    else:
        mention.gender = _gender(mention, lexicon)
        mention.label = _label(mention)
        mention.animacy = _animacy(mention, lexicon)
        mention.number = _number(mention, lexicon)


def is_person_noun(word: Word, lexicon: Lexicon) -> bool:
    return bool(_noun_gender(word, lexicon)) or _is_in(word, lexicon["person_nouns"])


def is_person_or_place(mention: ParsedMention, lexicon: Lexicon) -> bool:
    if mention.is_pronoun:
        return mention.animacy == "animate" or mention.person == "they"
    return (
        mention.animacy == "animate"
        or (mention.kind == "proper" and mention.label in ("", "ORG", *PLACES))
        or _is_in(mention.head, lexicon["place_nouns"])
        or _is_in(mention.head, lexicon["group_nouns"])
    )


def name_words(mention: ParsedMention) -> list[Word]:
    """The run of capitalised words that ends in the head: "Mr. Tom Gray" of "old Mr. Tom Gray"."""
    name = [mention.head]
    for word in reversed(mention.words[: mention.head.index - mention.words[0].index]):
        if not word.text[0].isupper() or word.tag in ("DT", "PRP$"):
            break
        name.insert(0, word)
    return name


def _is_in(word: Word, entries: set[str]) -> bool:
    return word.lemma in entries or word.lower in entries


def _noun_gender(word: Word, lexicon: Lexicon) -> str:
    if _is_in(word, lexicon["female_nouns"]) or word.lemma.endswith("woman"):
        return "female"
    if _is_in(word, lexicon["male_nouns"]):
        return "male"
    is_compound = word.lemma.endswith("man") and word.lemma != "human" and word.text.islower()
    return "male" if is_compound else ""


def _gender(mention: ParsedMention, lexicon: Lexicon) -> str:
    """The first telling word of a name decides: "Mrs. John Gray" is a woman."""
    if mention.kind != "proper":
        return _noun_gender(mention.head, lexicon)
    if _is_in(mention.head, lexicon["place_nouns"]) and mention.head.entity != "PERSON":
        return ""
    for word in name_words(mention):
        if gender := _noun_gender(word, lexicon):
            return gender
        for gender in ("female", "male"):
            if word.lower in lexicon[f"{gender}_names"]:
                return gender
    return ""


def _label(mention: ParsedMention) -> str:
    """The word lists overrule the recogniser, which takes many a character for a firm."""
    if mention.kind != "proper":
        return ""
    return "PERSON" if mention.gender else mention.head.entity


def _animacy(mention: ParsedMention, lexicon: Lexicon) -> str:
    head = mention.head
    if "PERSON" in (mention.label, head.entity) or is_person_noun(head, lexicon):
        return "animate"
    if head.tag.startswith("PRP") or head.entity == "NORP":
        return "animate"
    if _is_in(head, lexicon["group_nouns"]):
        return ""
    if head.tag.startswith("NNP") and not mention.label:
        known = _is_in(head, lexicon["place_nouns"]) or _is_in(head, lexicon["time_nouns"])
        return "inanimate" if known else ""
    return "inanimate"


def _number(mention: ParsedMention, lexicon: Lexicon) -> str:
    if mention.head.tag in ("NNS", "NNPS") and mention.label not in PLACES:
        return "plural"
    if mention.label == "ORG" or _is_in(mention.head, lexicon["group_nouns"]):
        return ""
    return "singular"
