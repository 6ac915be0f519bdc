// The network of `multilingual`, and a stage of its training.
// LANGUAGES_ROOT holds what benchmarks/language_splits.py writes.
local english = import '../english/corpora.libsonnet';
local mixed = import '../lib/mixed.libsonnet';
local tuned = import '../lib/tuned.libsonnet';

local cut(min, max) = { augmentations: [{ type: 'excerpts', min_words: min, max_words: max }] };
// Whether each corpus marks singletons, and its share of the words.
local languages = {
  de: [false, 11],
  es: [false, 8],
  fr: [true, 13],
  ko: [true, 7],
  nb: [true, 18],
  nl: [true, 10],
  ru: [false, 4],
};

{
  preset:: tuned {
    encoder_name:: 'FacebookAI/xlm-roberta-base',
    epochs:: 3,
    model+: {
      // A language has one corpus, and so the text itself says whose guidelines hold.
      conventions: { native: { singletons: false }, _gum: {}, _litbank: {}, _tne: {} },
      default_conventions: 'native',
      language: 'auto',
    },
  },

  local gum = english.gum { conventions: '_gum', parallel+: { ontogum+: { conventions: 'native' } } },
  english(share):: {
    gum: gum + english.long(3000) { weight: 0.3 * share },
    gum_short: gum + english.short { weight: 0.1 * share },
    litbank: english.litbank { conventions: '_litbank' } + english.long(4000) { weight: 0.25 * share },
    tne: english.tne { weight: 0.2 * share },
    gap: english.gap { conventions: 'native', weight: 0.15 * share },
  },
  others(without=[]):: {
    [language + length[0]]: length[1] {
      data: language,
      singletons: languages[language][0],
      weight: length[2] * languages[language][1],
    }
    for language in std.setDiff(std.objectFields(languages), without)
    for length in [['', cut(200, 3000), 0.85], ['_short', cut(15, 100), 0.15]]
  },

  path(language, split):: '%s/%s/%s.jsonl' % [std.extVar('LANGUAGES_ROOT'), language, split],
  run(preset, mixture, steps, seed, source=null)::
    local paths = english.paths + { [name]: $.path(name, 'train') for name in std.objectFields(languages) };
    mixed(preset, mixture, paths, steps, seed, source),

  second(without=[])::
    self.run(
      self.preset { trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } } },
      self.english(20) + self.others(without),
      steps=1200,
      seed=2,
      source=std.extVar('SOURCE_ARCHIVE'),
    ),
}
