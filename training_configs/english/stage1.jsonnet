// From roberta-base, on all but LitBank, so that the result can be a source for any LitBank fold.
local tuned = import '../lib/tuned.libsonnet';
local mixtures = import 'mixtures.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 3,
    learning_rate:: 2e-3,
    // The next stage goes on from here, so the rate does not fall all the way.
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.05, ratio: 5 } },
  },
  mixtures.without_litbank,
  steps=1200,
  seed=1,
)
