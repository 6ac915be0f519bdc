// SOURCE_ARCHIVE, from `small_stage4.jsonnet`, continued with more weight on pronouns and short texts.
local pruned = import 'small_pruned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(1000, 300);

stage(
  pruned {
    epochs:: 7,
    learning_rate:: 4e-4,
    encoder_learning_rate:: 5.5e-4,
    trainer+: {
      callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 4 }],
      learning_rate_scheduler+: { cut_frac: 0.02, ratio: 50 },
    },
  },
  {
    tne: taught('tne', 'gum') + corpora.as_typed { weight: 13 },
    tne_ontonotes: taught('tne') + corpora.as_typed { weight: 9 },
    tne_short: taught('tne') + corpora.uncast { weight: 5 },
    litbank: corpora.litbank + long { weight: 7 },
    litbank_ontonotes: taught('litbank') + long { weight: 3 },
    litbank_short: taught('litbank') + corpora.short { weight: 3.5 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 2 },
    litbank_genders: corpora.people + corpora.genders { weight: 3.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1.3 },
    gum: corpora.gum + long { weight: 15 },
    gum_taught: taught('gum', 'gum') + long { weight: 3 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.7 },
    gum_genders: corpora.gum + corpora.genders { weight: 1.3 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1.3 },
    gap: corpora.gap { weight: 10 },
    gap_taught: taught('gap') { weight: 12 },
    gap_genders: taught('gap') + corpora.genders { weight: 3.5 },
    winobias: corpora.winobias { weight: 1.8 },
  },
  steps=1400,
  seed=5,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet') + { data_loader+: { batch_words: 450 } }
