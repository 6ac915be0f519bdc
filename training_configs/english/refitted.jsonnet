// `english`, pruned at one stroke. It is not bundled. Nothing is trained: the labels' gradients only
// show what the encoder can spare.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local long = corpora.long(450, 300);
local steps = 200;

stage(
  tuned {
    epochs:: 1,
    adapted_layers:: 11,
    rank:: 64,
    learning_rate:: 0,
    encoder_learning_rate:: 0,
    model+: { encoder+: { lora+: { prunable: true } }, context+: { input_dropout: 0.02, dropout: 0.02 } },
    trainer+: { callbacks: [{ type: 'coref_pruning', heads: 0.8, units: 0.73, warm_up: steps, refit: true }] },
  },
  {
    gum: corpora.gum + long { weight: 9 },
    gum_short: corpora.gum + corpora.short { weight: 2 },
    litbank: corpora.litbank + long { weight: 4 },
    litbank_short: corpora.people + corpora.short { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 1 },
    tne: corpora.tne { weight: 4 },
    gap: corpora.gap { loss_weight: 2, weight: 4 },
    winobias: corpora.winobias { weight: 0.5 },
  },
  steps=steps,
  seed=6,
  source='english',
) + (import 'prediction.libsonnet') + { data_loader+: { batch_words: 500 } }
