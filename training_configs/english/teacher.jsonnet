// The head of `english` on roberta-large, from the corpora's own labels. It wants a GPU, and is not
// bundled.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    encoder_name:: 'FacebookAI/roberta-large',
    epochs:: 1,
    adapted_layers:: 16,
    learning_rate:: 1.8e-3,
    encoder_learning_rate:: 8e-4,
    model+: { encoder+: { layers: [8, 15, 20], masking: 0.06 } },
    trainer+: { bf16: true, learning_rate_scheduler+: { cut_frac: 0.05, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.long(1800, 300) { weight: 20 },
    litbank_short: corpora.people + corpora.short { weight: 2.5 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 0.8 },
    litbank_genders: corpora.people + corpora.genders { weight: 2.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 0.8 },
    gum: corpora.gum + corpora.long(1600, 300) { weight: 32 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.8 },
    tne: corpora.tne { weight: 18 },
    gap: corpora.gap { weight: 13 },
    gap_genders: corpora.gap + corpora.genders { weight: 2 },
    winobias: corpora.winobias { weight: 1.6 },
  },
  steps=750,
  seed=1,
  source='english',
) + (import 'prediction.libsonnet') + {
  model+: { source_parts: 'head' },
  data_loader+: { batch_words: 3500 },
}
