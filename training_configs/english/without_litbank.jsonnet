// A source for any LitBank fold: SOURCE_ARCHIVE, from stage 1, continued on long excerpts.
// It takes in the genres of GUM that are for non-commercial use only, so it is not bundled.
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';
local tuned = import '../lib/tuned.libsonnet';

local gum = corpora.long(1400, 400) { data: 'gum', conventions: 'gum' };

stage(
  tuned {
    epochs:: 3,
    learning_rate:: 1.3e-3,
    encoder_learning_rate:: 1.1e-3,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 20 } },
  },
  {
    gum: gum { weight: 62 },
    fiction: gum { dataset_reader: { exclude: ['GUM_[!f]*'] }, weight: 12 },
    gap: corpora.gap { weight: 14 },
    tne: corpora.tne { weight: 12 },
  },
  steps=810,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + { data_loader+: { batch_words: 400 }, model+: { entity_types:: null } }
