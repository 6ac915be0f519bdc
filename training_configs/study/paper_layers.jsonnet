// Figures 5 and 7 of Xia and Van Durme (2021), with the variables of paper.jsonnet.
// TARGET is litbank, qbcoref or ontonotes_zh.
local curves = import 'paper.jsonnet';
local sizes = { litbank: [10, 40, 80], qbcoref: [15, 60, 240], ontonotes_zh: [50, 500, 1810] };

curves {
  title+: ': trainable layers',
  sizes: sizes[std.extVar('TARGET')],
  folds: if curves.folds != null then [0],
  trainable_layers: [0, 6, 12, 24],
  variants: [
    variant { source_test: null }
    for variant in curves.variants
    if !variant.config.model.gold_mentions && !std.endsWith(variant.name, '(b)')
  ],
}
