// What the two stages of `english-small` share: six layers of half the width, and their silver data.
// SILVER_ROOT holds what stage 3 of `english` predicts for TNE and GAP: see docs/training.md.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';

{
  preset: tuned {
    encoder_name:: 'sentence-transformers/all-MiniLM-L6-v2',
    rank:: 96,
    width:: 256,
    encoder_learning_rate:: 1.5e-3,
    model+: { encoder+: { layers: [0.5, -1] } },
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  silver: {
    data: 'silver_gum',
    dataset_reader: { exclude: corpora.gap.dataset_reader.exclude },
    conventions: 'gum',
    parallel: { silver_ontonotes: { conventions: 'ontonotes', singletons: false } },
  },
}
