"""Parses written out in full, so that no test of a rule depends on a parser's version.

A word is `text/TAG/dep±n`, where n is the way to its head, and then `/LABEL` if it is in a named
entity. The root is `text/TAG`, and a bare punctuation mark hangs on the root.
"""

import re

import spacy
from spacy.tokens import Doc

from coref_plugin.document import Document
from coref_plugin.rules.conventions import CONVENTIONS
from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.parsing import tree
from coref_plugin.rules.sieves import SIEVES
from coref_plugin.rules.teacher import Teacher

LEXICON = Lexicon()
VOCAB = spacy.blank("en").vocab
LEMMAS = {"is": "be", "was": "be", "said": "say", "seems": "seem", "turns": "turn", "men": "man"}
WORD = re.compile(r"([^/]+)(?:/([^/]+))?(?:/([a-z]+)([+-]\d+))?(?:/([A-Z]+))?")


def words_of(*sentences):
    return tree(_piece(sentence) for sentence in sentences)


def _piece(sentence):
    rows = [WORD.fullmatch(word).groups() for word in sentence.split()]
    root = next(i for i, (_, tag, dep, _, _) in enumerate(rows) if tag and not dep)
    return Doc(
        VOCAB,
        [row[0] for row in rows],
        tags=[row[1] or "." for row in rows],
        lemmas=[LEMMAS.get(row[0], row[0]) for row in rows],
        deps=[row[2] or ("ROOT" if row[1] else "punct") for row in rows],
        heads=[i + int(row[3]) if row[3] else root for i, row in enumerate(rows)],
        ents=[f"B-{row[4]}" if row[4] else "O" for row in rows],
    )


def subject(phrase, label=""):
    """A sentence that says little of a flat phrase, such as "the/DT old/JJ mill/NN"."""
    words = [word.split("/") for word in phrase.split()]
    deps = {"DT": "det", "JJ": "amod", "PRP$": "poss", "CD": "nummod"}
    last = len(words) - 1
    relations = [f"{deps.get(tag, 'compound')}+{last - i}" for i, (_, tag) in enumerate(words)]
    relations[-1] = "nsubj+1"
    labels = [f"/{label}" if label and tag == "NNP" else "" for _, tag in words]
    parts = (f"{w}/{tag}/{r}{each}" for (w, tag), r, each in zip(words, relations, labels))
    return f"{' '.join(parts)} changed/VBD ."


def discourse(*sentences, conventions="ontonotes", speakers=None, lexicon=LEXICON):
    words = words_of(*sentences)
    labels = speakers and [speakers[word.sentence] for word in words]
    return Discourse(words, labels, lexicon, CONVENTIONS[conventions])


def text(words, span):
    return " ".join(word.text for word in words[span[0] : span[1] + 1])


def mentions(*sentences, **options):
    found = discourse(*sentences, **options)
    return [text(found.words, mention.span) for mention in found.mentions]


def links(sieves, *sentences, **options):
    """What the last of the named sieves links, as (mention, antecedent)."""
    found = discourse(*sentences, **options)
    for name in sieves.split():
        found.links.clear()
        SIEVES[name].apply(found)
    return [(text(found.words, x.mention), text(found.words, x.antecedent)) for x in found.links]


def label(*sentences, **settings):
    words = words_of(*sentences)
    document = Document("d", [[word.text for word in words]])
    return words, Teacher(**settings)._label_parsed(document, words)


def clusters(*sentences, **settings):
    words, labelling = label(*sentences, **settings)
    return [[text(words, span) for span in cluster] for cluster in labelling.document.clusters]
