// What each stage trains on. A weight is a share of the words.
local corpora = import 'corpora.libsonnet';

{
  without_litbank: {
    gum: corpora.gum + corpora.long(3000) { weight: 22 },
    gum_short: corpora.gum + corpora.short { weight: 5 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.4 },
    gum_genders: corpora.gum + corpora.genders { weight: 0.5 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.4 },
    tne: corpora.tne { weight: 32 },
    tne_short: corpora.tne + corpora.short { weight: 5 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 1 },
    craft: corpora.craft + corpora.long(3000) { weight: 13 },
    gap: corpora.gap { weight: 17 },
    gap_genders: corpora.gap + corpora.genders { weight: 1.5 },
    winobias: corpora.winobias { weight: 2.5 },
  },
  all: {
    litbank: corpora.litbank + corpora.long(4000) { weight: 28 },
    litbank_short: corpora.people + corpora.short { weight: 7 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 2.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 0.7 },
    gum: corpora.gum + corpora.long(3000) { weight: 24 },
    gum_short: corpora.gum + corpora.short { weight: 5 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 0.7 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.7 },
    tne: corpora.tne { weight: 9 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 1 },
    craft: corpora.craft + corpora.long(4000) { weight: 6 },
    gap: corpora.gap { weight: 11 },
    gap_genders: corpora.gap + corpora.genders { weight: 1.5 },
    winobias: corpora.winobias { weight: 2 },
  },
}
