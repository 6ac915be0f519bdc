// The bundled `english`: SOURCE_ARCHIVE, from stage 1, continued with LitBank.
local tuned = import '../lib/tuned.libsonnet';
local mixtures = import 'mixtures.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 3,
    learning_rate:: 1.2e-3,
    encoder_learning_rate:: 9e-4,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  mixtures.all,
  steps=1200,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
