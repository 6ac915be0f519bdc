// `english` with eight of its eleven layers, distilled from the whole. It is not bundled.
local tuned = import '../lib/tuned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 6,
    rank:: 64,
    learning_rate:: 3e-4,
    encoder_learning_rate:: 8e-4,
    model+: { encoder+: { dropped_layers: [5, 9, 10] }, context+: { input_dropout: 0.05, dropout: 0.05 } },
    trainer+: {
      callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 6 }],
      learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 },
    },
  },
  {
    tne: corpora.taught('tne', 'gum') + corpora.as_typed { weight: 20 },
    tne_ontonotes: corpora.taught('tne', 'ontonotes') + corpora.as_typed { weight: 10 },
    tne_short: corpora.taught('tne', 'ontonotes') + corpora.uncast { weight: 3 },
    gap_taught: corpora.taught('gap') { weight: 10 },
    litbank: corpora.litbank + corpora.long(1400, 300) { weight: 11 },
    litbank_short: corpora.people + corpora.short { weight: 3 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1 },
    litbank_genders: corpora.people + corpora.genders { weight: 3 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + corpora.long(1400, 300) { weight: 20 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    gap: corpora.gap { weight: 8 },
    gap_genders: corpora.gap + corpora.genders { weight: 2 },
    winobias: corpora.winobias { weight: 1.5 },
  },
  steps=2700,
  seed=6,
  source='english',
) + (import 'prediction.libsonnet')
