// A short run from roberta-base, without the lever that WITHOUT names: see docs/results.md.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local whole = {
  gum: corpora.gum + corpora.long(700) { weight: 32 },
  litbank: corpora.litbank + corpora.long(700) { weight: 15 },
  tne: corpora.tne { weight: 8 },
};
local links = { gap: corpora.gap { weight: 16 }, winobias: corpora.winobias { weight: 4 } };
local short = {
  gum_short: corpora.gum + corpora.short { weight: 8 },
  gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 1 },
  gum_genders: corpora.gum + corpora.genders { weight: 2 },
  gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
  litbank_short: corpora.people + corpora.short { weight: 6 },
  litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 2 },
  litbank_genders: corpora.people + corpora.genders { weight: 4 },
  litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
};
local lever = std.extVar('WITHOUT');
local mixtures = {
  nothing: whole + links + short,
  adapters: self.nothing,
  links: whole + short,
  short_texts: whole + links,
};

stage(
  tuned {
    epochs:: 1,
    learning_rate:: 2.2e-3,
    trainable_layers:: if lever == 'adapters' then 0 else super.trainable_layers,
  },
  mixtures[lever],
  steps=250,
  seed=1,
) + (import 'prediction.libsonnet') + { data_loader+: { batch_words: 400 } }
