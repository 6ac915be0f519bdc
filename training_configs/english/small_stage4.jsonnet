// SOURCE_ARCHIVE, from `small_stage3.jsonnet`, learns the choices of `english`. The mean of its third
// and last epochs is `english-small`. SILVER_ROOT holds the text that `unlabelled.py` writes.
local small = import 'small.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  small {
    epochs:: 10,
    learning_rate:: 1e-3,
    encoder_learning_rate:: 1.3e-3,
    model+: { context+: { input_dropout: 0.05, dropout: 0.05 } },
    trainer+: { callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 4 }] },
  },
  {
    written: corpora.taught('written', 'ontonotes') + corpora.as_typed { weight: 50, loss_weight: 1.5 },
    written_short: corpora.taught('written', 'ontonotes') + corpora.uncast { weight: 2 },
    tne: corpora.taught('tne', 'gum') + corpora.as_typed { weight: 11 },
    tne_short: corpora.taught('tne', 'ontonotes') + corpora.uncast { weight: 2 },
    litbank: corpora.litbank + corpora.long(1400, 300) { weight: 7 },
    litbank_short: corpora.people + corpora.short { weight: 2 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 2 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(1400, 300) { weight: 10 },
    gum_short: corpora.gum + corpora.short { weight: 2 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.4 },
    gum_genders: corpora.gum + corpora.genders { weight: 0.7 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.8 },
    gap: corpora.gap { weight: 5 },
    gap_genders: corpora.gap + corpora.genders { weight: 1.5 },
    winobias: corpora.winobias { weight: 0.8 },
  },
  steps=2200,
  seed=4,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet') + {
  // Each step takes a batch from each worker.
  distributed: { cuda_devices: [-1, -1] },
  // A smaller memory is faster on long texts.
  model+: { eviction: { max_entities: 100 } },
  trainer+: { checkpointer: { keep_most_recent_by_count: 10 } },
}
