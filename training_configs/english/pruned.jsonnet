// `english`, pruned while it learns the choices of its whole self. It is not bundled.
local gated = import 'gated.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(700, 300);

stage(
  gated {
    epochs:: 6,
    rank:: 48,
    learning_rate:: 1e-4,
    encoder_learning_rate:: 4e-4,
    model+: { context+: { input_dropout: 0.02, dropout: 0.02 } },
    trainer+: {
      callbacks: [
        { type: 'coref_imitation', teacher: 'english', weight: 10 },
        { type: 'coref_pruning', heads: 0.7, units: 0.66, steps: 450 },
      ],
      learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 },
    },
  },
  {
    tne: taught('tne', 'gum') + corpora.as_typed { weight: 9 },
    tne_ontonotes: taught('tne') + corpora.as_typed { weight: 4 },
    tne_short: taught('tne') + corpora.uncast { weight: 2 },
    litbank: taught('litbank', 'litbank') + long { weight: 4 },
    litbank_ontonotes: taught('litbank') + long { weight: 2 },
    litbank_short: taught('litbank') + corpora.short { weight: 2 },
    litbank_new_subjects: taught('litbank') + corpora.new_subjects { weight: 1.5 },
    litbank_genders: taught('litbank') + corpora.genders { weight: 2.5 },
    litbank_coordinations: taught('litbank') + corpora.coordinations { weight: 1 },
    gum: taught('gum', 'gum') + long { weight: 7 },
    gum_ontonotes: taught('gum') + long { weight: 2 },
    gum_short: taught('gum') + corpora.short { weight: 3 },
    gum_new_subjects: taught('gum') + corpora.new_subjects { weight: 0.7 },
    gum_genders: taught('gum') + corpora.genders { weight: 1 },
    gum_coordinations: taught('gum') + corpora.coordinations { weight: 1 },
    gap: taught('gap') { weight: 8 },
    gap_genders: taught('gap') + corpora.genders { weight: 1.5 },
    winobias: taught('winobias') { augmentations: corpora.winobias.augmentations, weight: 1.3 },
  },
  steps=1440,
  seed=6,
  source='english',
) + (import 'prediction.libsonnet') + {
  data_loader+: { batch_words: 500 },
  // The model is the mean of the fourth and last epochs.
  trainer+: { checkpointer: { keep_most_recent_by_count: 3 } },
}
