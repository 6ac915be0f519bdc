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
    gum_short: corpora.gum + corpora.as_written.snippets { weight: 10 },
    tne: corpora.tne { weight: 24 },
    tne_short: corpora.tne + corpora.as_written.snippets { weight: 9 },
    gap: corpora.gap { weight: 23 },
    winobias: corpora.winobias { weight: 6 },
  },
  steps=1100,
  seed=1,
) + { data_loader+: { batch_words: 400 }, model+: { entity_types:: null } }
