// SOURCE_ARCHIVE, from stage 2, continued with all of the augmentations.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 4,
    learning_rate:: 9e-4,
    encoder_learning_rate:: 8e-4,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.long(2600, 300) { weight: 33 },
    litbank_short: corpora.people + corpora.short { weight: 4.5 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 4 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(2000, 300) { weight: 32 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1.2 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    tne: corpora.tne { weight: 4 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 1 },
    gap: corpora.gap { weight: 9 },
    gap_genders: corpora.gap + corpora.genders { weight: 2 },
    winobias: corpora.winobias { weight: 1.8 },
  },
  steps=1280,
  seed=3,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
