// The network of `multilingual`, and a stage of its training.
// LANGUAGES_ROOT holds what benchmarks/language_splits.py writes.
local english = import '../english/corpora.libsonnet';
local mixed = import '../lib/mixed.libsonnet';
local tuned = import '../lib/tuned.libsonnet';

local cut(min, max) = { augmentations: [{ type: 'excerpts', min_words: min, max_words: max }] };
// Whether each corpus marks singletons, and its share of the words.
local languages = {
  de: [false, 10],
  es: [false, 14],
  fr: [true, 10],
  ko: [true, 8],
  nb: [true, 20],
  nl: [true, 10],
  ru: [false, 7],
};

{
  preset:: tuned {
    encoder_name:: 'FacebookAI/xlm-roberta-base',
    adapted_layers:: 5,
    rank:: 48,
    epochs:: 2,
    model+: {
      encoder+: { layers: [4, 7, 9] },
      // A language has one corpus, and so the text itself says whose guidelines hold.
      conventions: { native: { singletons: false }, _gum: {}, _litbank: {}, _tne: {} },
      default_conventions: 'native',
      language: 'auto',
    },
  },

  local gum = english.gum { conventions: '_gum', parallel+: { ontogum+: { conventions: 'native' } } },
  english(share):: {
    gum: gum + english.long(900) { weight: 0.3 * share },
    gum_short: gum + english.short { weight: 0.1 * share },
    litbank: english.litbank { conventions: '_litbank' } + english.long(900) { weight: 0.25 * share },
    tne: english.tne { weight: 0.2 * share },
    gap: english.gap { conventions: 'native', weight: 0.15 * share },
  },
  others(max_words, without=[]):: {
    [language + length[0]]: length[1] {
      data: language,
      singletons: languages[language][0],
      weight: length[2] * languages[language][1],
    }
    for language in std.setDiff(std.objectFields(languages), without)
    for length in [['', cut(200, max_words), 0.88], ['_short', cut(15, 100), 0.12]]
  },

  path(language, split):: '%s/%s/%s.jsonl' % [std.extVar('LANGUAGES_ROOT'), language, split],
  run(preset, mixture, steps, seed, source=null)::
    local paths = english.paths + { [name]: $.path(name, 'train') for name in std.objectFields(languages) };
    mixed(preset, mixture, paths, steps, seed, source),
}
