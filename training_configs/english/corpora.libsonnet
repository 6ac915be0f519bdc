// The training data of `english`. A root is looked up only when its corpus is used.
local root(name) = std.extVar(name + '_ROOT');
local sometimes(type, probability) = { type: type, probability: probability };
local typed(lowercase) = [sometimes('straight_quotes', 0.5), sometimes('lowercase', lowercase)];

{
  // Added to a corpus: most of a document, or a few sentences such as a user might type.
  long(max_words, min_words=150):: {
    augmentations: [
      { type: 'excerpts', min_words: min_words, max_words: max_words, name_pronouns: true },
      sometimes('drop_speakers', 0.2),
    ] + typed(0.02),
  },
  as_typed:: { augmentations: typed(0.03) },
  local excerpts = { type: 'excerpts', min_words: 8, max_words: 60, name_pronouns: true, with_pronoun: true },
  local brief(steps) = {
    augmentations: steps + [sometimes('drop_speakers', 0.7) { keep_dialogues: true }] + typed(0.08),
  },
  // `corpora { cut+:: {...} }` changes the excerpts of the next five.
  cut:: excerpts,
  short:: brief([$.cut, sometimes('join', 0.2), sometimes('recast', 0.4)]),
  // For TNE, whose unmarked possessives would keep a recast person's old gender.
  uncast:: brief([$.cut, sometimes('join', 0.2)]),
  new_subjects:: brief([$.cut { min_words: 15 }, { type: 'new_subject', copies: 3 }, sometimes('recast', 0.3)]),
  genders:: brief([$.cut { min_words: 10 }, sometimes('join', 0.15), { type: 'crossed_genders', copies: 4 }]),
  coordinations:: brief([$.cut, { type: 'coordination', copies: 3 }]),
  // Stages 1 and 2 keep a text's people as they are.
  as_written:: {
    snippets: {
      augmentations: [
        excerpts { min_words: 6, max_words: 50 },
        sometimes('join', 0.3),
        sometimes('drop_speakers', 0.5),
      ] + typed(0.08),
    },
    short: brief([excerpts, sometimes('join', 0.2)]),
    new_subjects: brief([excerpts { min_words: 15 }, { type: 'new_subject' }]),
  },

  gum: {
    data: 'gum',
    // These genres are licensed for non-commercial use only.
    dataset_reader: { exclude: ['GUM_%s_*' % genre for genre in ['essay', 'fiction', 'letter', 'podcast', 'whow']] },
    conventions: 'gum',
    parallel: { ontogum: { dataset_reader: { format: 'conll' }, conventions: 'ontonotes', singletons: false } },
  },
  litbank: { data: 'litbank', dataset_reader: { format: 'litbank', fold: 0 }, conventions: 'litbank' },
  // LitBank links people as OntoNotes would, and says nothing of most other things.
  people: self.litbank { conventions: 'ontonotes', partial: true },
  tne: {
    data: 'tne',
    conventions: '_tne',
    unmarked: ['my', 'our', 'your', 'his', 'her', 'its', 'their'],
    // Its base noun phrases are nobody's target.
    loss_weight: 0.6,
  },
  // Text whose labels are a teacher's choices. Its gold labels only guide the augmentations.
  taught(data, conventions='ontonotes'):: { data: data, conventions: conventions, taught: true } + (
    if data in $ && 'dataset_reader' in $[data] then { dataset_reader: $[data].dataset_reader } else {}
  ),
  // Added to LitBank or TNE: what stage 3 predicts for it under GUM's guidelines.
  by_stage3:: { parallel: { gum_by_stage3: { conventions: 'gum', loss_weight: 0.7 } } },
  // These two label one link a text, which has to be heard among the other corpora's many.
  // What they exclude shares ten words or more with a test text.
  gap: {
    data: 'gap',
    dataset_reader: { format: 'gap', exclude: ['development-756'] },
    conventions: 'ontonotes',
    partial: true,
    loss_weight: 4,
  },
  winobias: {
    dataset_reader: { format: 'conll', exclude: ['nw/dev_type1/*//%d' % number for number in [352, 353, 394, 395]] },
    conventions: 'ontonotes',
    partial: true,
    loss_weight: 2,
    // It has one speaker for all, by which a model could tell it from any other text.
    augmentations: [{ type: 'drop_speakers' }],
  },

  paths:: {
    gum: root('GUM') + '#train',
    ontogum: root('GUM') + '/coref/ontogum/conll',
    litbank: root('LITBANK') + '#train',
    tne: root('TNE') + '/train.jsonl',
    silver_ontonotes: root('SILVER') + '/ontonotes.jsonl',
    silver_gum: root('SILVER') + '/gum.jsonl',
    gum_by_stage3: [root('SILVER') + '/stage3_%s.jsonl' % name for name in ['tne', 'litbank']],
    tne_by_english: root('SILVER') + '/english_tne.jsonl',
    gap_by_english: root('SILVER') + '/english_gap.jsonl',
    gap: root('GAP') + '/gap-development.tsv',
    winobias: [
      '%s/dev_type%d_%s_stereotype.v4_auto_conll' % [root('WINOBIAS'), type, side]
      for type in [1, 2]
      for side in ['pro', 'anti']
    ],
  },
}
