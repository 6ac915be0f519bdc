// The second stage of `english-small`: SOURCE_ARCHIVE, from `small.jsonnet`, continued while it
// imitates the word vectors of `english`. Pronouns and short texts weigh more.
local small = import 'small.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  small {
    epochs:: 7,
    learning_rate:: 1.5e-3,
    trainer+: { callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 8 }] },
  },
  {
    // TNE is mostly text to imitate on.
    tne: corpora.tne { weight: 24, loss_weight: 0.2 },
    litbank: corpora.litbank + corpora.long(1400, 300) { weight: 14 },
    litbank_short: corpora.people + corpora.short { weight: 4 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1.5 },
    litbank_genders: corpora.people + corpora.genders { weight: 3.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(1400, 300) { weight: 24 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.7 },
    gum_genders: corpora.gum + corpora.genders { weight: 1.2 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    gap: corpora.gap { weight: 15 },
    gap_genders: corpora.gap + corpora.genders { weight: 3.5 },
    winobias: corpora.winobias { weight: 1.5 },
  },
  steps=1400,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
