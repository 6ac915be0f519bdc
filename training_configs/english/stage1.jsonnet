// From roberta-base, on all but LitBank, so that the result can be a source for any LitBank fold.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 5,
    learning_rate:: 2.2e-3,
    // The next stage goes on from here, so the rate does not fall all the way.
    trainer+: { learning_rate_scheduler+: { ratio: 4 } },
  },
  {
    gum: corpora.gum + corpora.long(700) { weight: 28 },
    gum_short: corpora.gum + corpora.short { weight: 10 },
    tne: corpora.tne { weight: 24 },
    tne_short: corpora.tne + corpora.short { weight: 9 },
    gap: corpora.gap { weight: 23 },
    winobias: corpora.winobias { weight: 6 },
  },
  ['gum', 'ontogum', 'tne', 'gap', 'winobias'],
  batches_per_epoch=220,
  seed=1,
)
