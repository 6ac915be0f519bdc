// The first stage of `english-small`, on labels alone.
// SILVER_ROOT holds what stage 3 of `english` predicts for TNE and GAP: see docs/training.md.
local small = import 'small.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local silver = {
  data: 'silver_gum',
  dataset_reader: { exclude: corpora.gap.dataset_reader.exclude },
  conventions: 'gum',
  parallel: { silver_ontonotes: { conventions: 'ontonotes', singletons: false } },
};

stage(
  small { epochs:: 4, learning_rate:: 2.5e-3 },
  {
    silver: silver { weight: 30 },
    silver_short: silver + corpora.short { weight: 2 },
    silver_new_subjects: silver + corpora.new_subjects { weight: 1 },
    litbank: corpora.litbank + corpora.long(2200) { weight: 14 },
    litbank_short: corpora.people + corpora.short { weight: 4 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 0.7 },
    litbank_genders: corpora.people + corpora.genders { weight: 2 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 0.6 },
    gum: corpora.gum + corpora.long(1400) { weight: 24 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_genders: corpora.gum + corpora.genders { weight: 0.6 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.6 },
    gap: corpora.gap { weight: 12 },
    gap_genders: corpora.gap + corpora.genders { weight: 1.5 },
    winobias: corpora.winobias { weight: 2 },
  },
  steps=2000,
  seed=1,
) + (import 'prediction.libsonnet')
