// The third stage of `english-small`: SOURCE_ARCHIVE, from `small_stage2.jsonnet`, continued with
// masked subwords. SILVER_ROOT holds what `english` predicts for TNE and GAP.
local small = import 'small.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local tne = { data: 'tne_by_english', conventions: 'gum' };
local gap = corpora.gap { parallel: { gap_by_english: { conventions: 'ontonotes', singletons: false, loss_weight: 1.5 } } };

stage(
  small {
    epochs:: 10,
    learning_rate:: 1.3e-3,
    encoder_learning_rate:: 1.3e-3,
    model+: { encoder+: { masking: 0.05 } },
    trainer+: { callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 8 }] },
  },
  {
    tne: tne { weight: 30 },
    tne_short: tne + corpora.short { weight: 3 },
    tne_new_subjects: tne + corpora.new_subjects { weight: 1 },
    tne_genders: tne + corpora.genders { weight: 1.5 },
    tne_coordinations: tne + corpora.coordinations { weight: 0.7 },
    litbank: corpora.litbank + corpora.long(1400, 300) { weight: 9 },
    litbank_short: corpora.people + corpora.short { weight: 3 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 2.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(1400, 300) { weight: 19 },
    gum_short: corpora.gum + corpora.short { weight: 3 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    gap: gap { weight: 19 },
    gap_genders: corpora.gap + corpora.genders { weight: 2.5 },
    winobias: corpora.winobias { weight: 1.3 },
  },
  steps=2000,
  seed=3,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet')
