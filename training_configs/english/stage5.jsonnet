// SOURCE_ARCHIVE, from stage 4, continued briefly without masking. Its mean with stage 3 is `english`.
// Pronouns and short texts weigh more, since stage 4 loses some of its skill at them. Stranded
// pronouns are kept: a model that never sees one links "them" to "I" for want of better.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 2,
    learning_rate:: 4e-4,
    encoder_learning_rate:: 4e-4,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.05, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.by_stage3 + corpora.long(1400, 300) { weight: 10 },
    litbank_short: corpora.people + corpora.short { weight: 6 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 2 },
    litbank_genders: corpora.people + corpora.genders { weight: 7 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1.5 },
    gum: corpora.gum + corpora.long(1400, 300) { weight: 20 },
    gum_short: corpora.gum + corpora.short { weight: 7 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 1 },
    gum_genders: corpora.gum + corpora.genders { weight: 2 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1.5 },
    tne: corpora.tne + corpora.by_stage3 { weight: 8 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 2 },
    gap: corpora.gap { weight: 24 },
    gap_genders: corpora.gap + corpora.genders { weight: 5 },
    winobias: corpora.winobias { weight: 3 },
  },
  steps=440,
  seed=5,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
