// SOURCE_ARCHIVE, from `small_stage5.jsonnet`, continued on pronouns that have several candidates.
local pruned = import 'small_pruned.libsonnet';
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(1000, 300);
local passages = { type: 'excerpts', min_words: 40, max_words: 130, name_pronouns: true };
local same_gender = { type: 'same_gender' };
local pronoun_for_name = { type: 'pronoun_for_name' };
local emphasis = { [word]: 5 for word in ['he', 'him', 'his', 'she', 'her', 'hers'] };

stage(
  pruned {
    epochs:: 10,
    learning_rate:: 6e-4,
    encoder_learning_rate:: 8e-4,
    trainer+: {
      callbacks: [{ type: 'coref_imitation', teacher: 'english', weight: 4, emphasis: emphasis }],
      learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 },
    },
  },
  {
    tne: taught('tne', 'gum') + corpora.as_typed { weight: 11 },
    tne_ontonotes: taught('tne') + corpora.as_typed { weight: 10 },
    tne_short: taught('tne') + corpora.uncast { weight: 4.5 },
    tne_same_gender: taught('tne') { augmentations: [passages, same_gender], weight: 4 },
    tne_pronouns: taught('tne') { augmentations: [passages, pronoun_for_name], weight: 2.5 },
    litbank: corpora.litbank + long { weight: 6 },
    litbank_ontonotes: taught('litbank') + long { weight: 4 },
    litbank_short: taught('litbank') + corpora.short { weight: 3 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 2 },
    litbank_genders: corpora.people + corpora.genders { weight: 3.5 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 1.3 },
    litbank_pronouns: taught('litbank') { augmentations: [passages, pronoun_for_name], weight: 1.2 },
    gum: corpora.gum + long { weight: 11 },
    gum_taught: taught('gum', 'gum') + long { weight: 4 },
    gum_short: corpora.gum + corpora.short { weight: 3.5 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.7 },
    gum_genders: corpora.gum + corpora.genders { weight: 1.3 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 1.3 },
    gum_pronouns: taught('gum') { augmentations: [passages, pronoun_for_name], weight: 1 },
    gap: corpora.gap { loss_weight: 2, weight: 3 },
    gap_taught: taught('gap') { weight: 5 },
    gap_same_gender: taught('gap') { augmentations: [same_gender], weight: 6 },
    gap_pronouns: taught('gap_by_english') { augmentations: [pronoun_for_name], weight: 8 },
    gap_genders: taught('gap') + corpora.genders { weight: 3 },
    winobias: corpora.winobias { weight: 1.6 },
  },
  steps=3700,
  seed=6,
  source=std.extVar('SOURCE_ARCHIVE'),
) + (import 'prediction.libsonnet') + {
  model+: { encoder+: { int8_training: false } },
  data_loader+: { batch_words: 450 },
}
