// The bundled `english`: SOURCE_ARCHIVE, from stage 1, continued with LitBank and with entity types.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local types = 'person organization place object animal plant substance event time abstract';
// LitBank links people as OntoNotes would, and says nothing of most other things.
local people = corpora.litbank { conventions: 'ontonotes', partial: true };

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
    litbank_short: people + corpora.brief { weight: 12 },
    litbank_new_subjects: people + corpora.new_subjects { weight: 1.5 },
    gum: corpora.gum + corpora.long(1400) { weight: 25 },
    gum_short: corpora.gum + corpora.brief { weight: 7 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 1 },
    tne_short: corpora.tne + corpora.brief { weight: 3 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 2 },
    gap: corpora.gap { weight: 18 },
    winobias: corpora.winobias { weight: 3.5 },
  },
  ['litbank', 'gum', 'ontogum', 'tne', 'gap', 'winobias'],
  batches_per_epoch=260,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + {
  data_loader+: { batch_words: 350 },
  // These act in prediction alone.
  model+: {
    narrative: true,
    nested_repeats: false,
    replacement_threshold: 0.5,
    // "Sarah and Tom" often scores just below 0, and a span that nothing links to is not shown.
    conventions+: { ontonotes+: { mention_threshold: -1 } },
  },
}
