// SOURCE_ARCHIVE learns from TEACHER_ARCHIVE, which `teacher.jsonnet` trains. `changes` are to the
// mixture. It wants a GPU.
local corpora = import 'corpora.libsonnet';
local stage = import 'stage.libsonnet';

local taught = corpora.taught;
local long = corpora.long(1600, 300);

local mixture = {
  tne: taught('tne', 'gum') + corpora.as_typed { weight: 22 },
  tne_ontonotes: taught('tne') + corpora.as_typed { weight: 9 },
  tne_short: taught('tne') + corpora.uncast { weight: 2.5 },
  litbank: corpora.litbank + corpora.long(2600, 300) { weight: 11 },
  litbank_gum: taught('litbank', 'gum') + long { weight: 3 },
  litbank_ontonotes: taught('litbank') + long { weight: 3 },
  litbank_short: taught('litbank') + corpora.short { weight: 2.5 },
  litbank_new_subjects: taught('litbank') + corpora.new_subjects { weight: 1.5 },
  litbank_genders: taught('litbank') + corpora.genders { weight: 2.5 },
  litbank_coordinations: taught('litbank') + corpora.coordinations { weight: 1 },
  gum: corpora.gum + long { weight: 13 },
  gum_taught: taught('gum', 'gum') + long { weight: 4 },
  gum_short: taught('gum') + corpora.short { weight: 3 },
  gum_new_subjects: taught('gum') + corpora.new_subjects { weight: 0.6 },
  gum_genders: taught('gum') + corpora.genders { weight: 1 },
  gum_coordinations: taught('gum') + corpora.coordinations { weight: 1 },
  gap: corpora.gap { loss_weight: 2, weight: 3 },
  gap_gum: taught('gap', 'gum') { weight: 5 },
  gap_taught: taught('gap') { weight: 8 },
  gap_genders: taught('gap') + corpora.genders { weight: 2 },
  winobias: corpora.winobias { weight: 1.2 },
};

function(preset, steps, seed, changes={})
  stage(
    preset {
      epochs:: 10,
      trainer+: {
        bf16: true,
        callbacks: [{ type: 'coref_imitation', teacher: std.extVar('TEACHER_ARCHIVE'), weight: 4 }],
        learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 },
      },
    },
    mixture + changes,
    steps,
    seed,
    source=std.extVar('SOURCE_ARCHIVE'),
  ) + (import 'prediction.libsonnet') + { data_loader+: { batch_words: 3000 } }
