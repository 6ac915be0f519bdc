// Continues SOURCE_ARCHIVE, from stage 3, which has learnt GUM nearly by heart.
// So subwords are masked, and it learns GUM's guidelines from more text, which stage 3 has labelled.
local tuned = import '../lib/tuned.libsonnet';
local corpora = (import 'corpora.libsonnet') { cut+:: { drop_stranded: true } };
local stage = import 'stage.libsonnet';

stage(
  tuned {
    epochs:: 6,
    learning_rate:: 1.1e-3,
    encoder_learning_rate:: 1e-3,
    model+: { encoder+: { masking: 0.1 } },
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
  },
  {
    litbank: corpora.litbank + corpora.by_stage3 + corpora.long(2600, 300) { weight: 17 },
    litbank_short: corpora.people + corpora.short { weight: 3 },
    litbank_new_subjects: corpora.people + corpora.new_subjects { weight: 0.8 },
    litbank_genders: corpora.people + corpora.genders { weight: 3 },
    litbank_coordinations: corpora.people + corpora.coordinations { weight: 0.8 },
    gum: corpora.gum + corpora.long(2000, 300) { weight: 27 },
    gum_short: corpora.gum + corpora.short { weight: 4 },
    gum_new_subjects: corpora.gum + corpora.new_subjects { weight: 0.5 },
    gum_genders: corpora.gum + corpora.genders { weight: 1 },
    gum_coordinations: corpora.gum + corpora.coordinations { weight: 0.8 },
    tne: corpora.tne + corpora.by_stage3 { weight: 26 },
    tne_short: corpora.tne + corpora.by_stage3 + corpora.uncast { weight: 4.5 },
    tne_new_subjects: corpora.tne + corpora.new_subjects { weight: 1 },
    gap: corpora.gap { weight: 7.5 },
    gap_genders: corpora.gap + corpora.genders { weight: 1.6 },
    winobias: corpora.winobias { weight: 1.5 },
  },
  steps=2400,
  seed=4,
  source=std.extVar('SOURCE_ARCHIVE'),
)
