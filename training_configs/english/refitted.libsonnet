// `source`, pruned at one stroke to these shares. Nothing is trained: the labels' gradients only show
// what the encoder can spare.
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local long = corpora.long(450, 300);
local steps = 200;

function(preset, source, heads, units)
  stage(
    preset {
      epochs:: 1,
      learning_rate:: 0,
      encoder_learning_rate:: 0,
      trainer+: { callbacks: [{ type: 'coref_pruning', heads: heads, units: units, warm_up: steps, refit: true }] },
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
    source=source,
  ) + (import 'prediction.libsonnet') + { data_loader+: { batch_words: 500 } }
