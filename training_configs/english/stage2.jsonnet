// The bundled `english`: SOURCE_ARCHIVE, from stage 1, continued with LitBank and with entity types.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local types = 'person organization place object animal plant substance event time abstract';

stage(
  tuned {
    epochs:: 5,
    learning_rate:: 1.3e-3,
    encoder_learning_rate:: 9e-4,
    model+: { entity_types: { names: std.split(types, ' ') } },
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.long(2200) { weight: 27 },
    // Its people are linked as OntoNotes would link them, and it says nothing of other things.
    litbank_short: corpora.litbank + corpora.short { weight: 14, conventions: 'ontonotes', partial: true },
    gum: corpora.gum + corpora.long(1400) { weight: 25 },
    gum_short: corpora.gum + corpora.short { weight: 8 },
    tne: corpora.tne { weight: 5 },
    gap: corpora.gap { weight: 17 },
    winobias: corpora.winobias { weight: 4 },
  },
  ['litbank', 'gum', 'ontogum', 'tne', 'gap', 'winobias'],
  batches_per_epoch=260,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + { data_loader+: { batch_words: 350 } }
