// The head of SOURCE_ARCHIVE, from `small_stage3.jsonnet`, on a deeper encoder that is pruned while it
// learns from `english`.
local pruned = import 'small_pruned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(1000, 300);

stage(
  pruned {
    epochs:: 16,
    learning_rate:: 1.1e-3,
    encoder_learning_rate:: 1.5e-3,
    trainer+: {
      callbacks: [
        { type: 'coref_imitation', teacher: 'english', weight: 6 },
        { type: 'coref_pruning', heads: 0.42, units: 0.48, warm_up: 300, steps: 1300, even: true },
      ],
      // The rate ends at about a third of its peak, where stage 5 takes it up. AllenNLP warns
      // that `num_epochs` is given twice, and takes this one.
      learning_rate_scheduler+: { cut_frac: 0.015, ratio: 50, num_epochs: 25 },
    },
  },
  {
    tne: taught('tne', 'gum') + corpora.as_typed { weight: 23 },
    tne_ontonotes: taught('tne') + corpora.as_typed { weight: 9 },
    tne_short: taught('tne') + corpora.uncast { weight: 3 },
    litbank: corpora.litbank + long { weight: 7 },
    litbank_gum: taught('litbank', 'gum') + long { weight: 2 },
    litbank_ontonotes: taught('litbank') + long { weight: 2 },
    litbank_short: taught('litbank') + corpora.short { weight: 2.5 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 1.5 },
    litbank_genders: corpora.people + corpora.genders { weight: 2.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1 },
    gum: corpora.gum + long { weight: 14 },
    gum_taught: taught('gum', 'gum') + long { weight: 4 },
    gum_short: corpora.gum + corpora.short { weight: 3 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1 },
    gap: corpora.gap { weight: 6 },
    gap_taught: taught('gap') { weight: 10 },
    gap_genders: taught('gap') + corpora.genders { weight: 2.5 },
    winobias: corpora.winobias { weight: 1.3 },
  },
  steps=4800,
  seed=4,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet') + {
  model+: { source_parts: 'head' },
  data_loader+: { batch_words: 450 },
}
