// A new head on the encoder of SOURCE_ARCHIVE, from `narrow_stage1.jsonnet`. It learns from
// `english`, and wants a GPU.
local narrow = import 'narrow.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(1400, 300);

stage(
  narrow {
    epochs:: 1,
    learning_rate:: 3e-3,
    encoder_learning_rate:: 1.2e-3,
    trainer+: {
      callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 4 }],
      // The next stage goes on from here, so the rate does not fall all the way.
      learning_rate_scheduler+: { cut_frac: 0.04, ratio: 4 },
    },
  },
  {
    tne: taught('tne', 'gum') + corpora.as_typed { weight: 24 },
    tne_ontonotes: taught('tne') + corpora.as_typed { weight: 9 },
    tne_short: taught('tne') + corpora.uncast { weight: 3 },
    litbank: corpora.litbank + long { weight: 9 },
    litbank_ontonotes: taught('litbank') + long { weight: 3 },
    litbank_short: taught('litbank') + corpora.short { weight: 2.5 },
    litbank_new_subjects: taught('litbank') + corpora.new_subjects { weight: 1.5 },
    litbank_genders: taught('litbank') + corpora.genders { weight: 2.5 },
    litbank_coordinations: taught('litbank') + corpora.coordinations { weight: 1 },
    gum: corpora.gum + long { weight: 12 },
    gum_taught: taught('gum', 'gum') + long { weight: 5 },
    gum_short: taught('gum') + corpora.short { weight: 3 },
    gum_new_subjects: taught('gum') + corpora.new_subjects { weight: 0.5 },
    gum_genders: taught('gum') + corpora.genders { weight: 1 },
    gum_coordinations: taught('gum') + corpora.coordinations { weight: 1 },
    gap: taught('gap') { weight: 14 },
    gap_genders: taught('gap') + corpora.genders { weight: 3 },
    winobias: taught('winobias') { augmentations: corpora.winobias.augmentations, weight: 1.3 },
  },
  steps=850,
  seed=7,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet') + {
  model+: { source_parts: 'encoder' },
  data_loader+: { batch_words: 3000 },
}
