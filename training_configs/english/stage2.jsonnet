// SOURCE_ARCHIVE, from stage 1, continued with LitBank and with entity types.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 5,
    learning_rate:: 1.3e-3,
    encoder_learning_rate:: 9e-4,
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.long(2200) { weight: 27 },
    litbank_short: corpora.people + corpora.as_written.short { weight: 12 },
    litbank_new_subjects: corpora.people + corpora.as_written.new_subjects { weight: 1.5 },
    gum: corpora.gum + corpora.long(1400) { weight: 25 },
    gum_short: corpora.gum + corpora.as_written.short { weight: 7 },
    gum_new_subjects: corpora.gum + corpora.as_written.new_subjects { weight: 1 },
    tne_short: corpora.tne + corpora.as_written.short { weight: 3 },
    tne_new_subjects: corpora.tne + corpora.as_written.new_subjects { weight: 2 },
    gap: corpora.gap { weight: 18 },
    winobias: corpora.winobias { weight: 3.5 },
  },
  steps=1300,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
) + { data_loader+: { batch_words: 350 } }
