// The bundled `english-small`: SOURCE_ARCHIVE, from small1, distilled from `english`.
// SILVER_ROOT holds what `english` predicts for the texts of TNE and GAP: see docs/training.md.
local corpora = import 'corpora.libsonnet';
local mixtures = import 'mixtures.libsonnet';

local silver = { data: 'silver', conventions: 'ontonotes', parallel: { silver_gum: { conventions: 'gum' } } };

(import 'stage.libsonnet')(
  (import 'small.libsonnet') {
    learning_rate:: 1.2e-3,
    encoder_learning_rate:: 1e-3,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.02, ratio: 50 } },
  },
  mixtures.all + { tne:: null, craft:: null, silver: silver { weight: 100 } },
  steps=1200,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
