// `english`, pruned while it learns from its whole self and from gold labels. It is not bundled.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

// The gold labels of these only guide the augmentations.
local taught(data, conventions='ontonotes') =
  corpora.taught(data, conventions) { dataset_reader: corpora[data].dataset_reader };

stage(
  tuned {
    epochs:: 6,
    adapted_layers:: 11,
    rank:: 48,
    learning_rate:: 2e-4,
    encoder_learning_rate:: 5e-4,
    model+: { encoder+: { lora+: { prunable: true } }, context+: { input_dropout: 0.05, dropout: 0.05 } },
    trainer+: {
      callbacks: [
        { type: 'coref_imitation', teacher: 'english', weight: 8 },
        { type: 'coref_pruning', heads: 0.6, units: 0.55, steps: 400 },
      ],
      learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 },
    },
  },
  {
    tne: corpora.taught('tne', 'gum') + corpora.as_typed { weight: 18 },
    tne_ontonotes: corpora.taught('tne', 'ontonotes') + corpora.as_typed { weight: 7 },
    tne_short: corpora.taught('tne', 'ontonotes') + corpora.uncast { weight: 2 },
    litbank: corpora.litbank + corpora.long(700, 300) { weight: 12 },
    litbank_taught: taught('litbank', 'gum') + corpora.long(700, 300) { weight: 4 },
    litbank_short: taught('litbank') + corpora.short { weight: 3 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1.5 },
    litbank_genders: corpora.people + corpora.genders { weight: 3 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(700, 300) { weight: 25 },
    gum_short: taught('gum') + corpora.short { weight: 3 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    gap: taught('gap') { weight: 15 },
    gap_genders: corpora.gap + corpora.genders { weight: 2 },
    winobias: corpora.winobias { weight: 1 },
  },
  steps=1080,
  seed=6,
  source='english',
) + (import 'prediction.libsonnet') + {
  // Each step takes a batch from each worker.
  distributed: { cuda_devices: [-1, -1] },
  data_loader+: { batch_words: 450 },
}
