// Forgetting and the size of dev, on fold 0. Set the variables of gum_to_litbank.jsonnet, and
// GUM_ROOT.
local curves = import 'gum_to_litbank.jsonnet';
local gum = (import '../lib/corpora.libsonnet').gum;

curves {
  title: 'GUM to LitBank: forgetting and the size of dev',
  sizes: [0, 5, 10, 20, 80],
  folds: [0],
  gold_mentions: false,
  source_test: { reader: gum.reader, data_path: gum.test },
  dev_sizes: [1, 2, 5],
  variants: [curves.variants[0], curves.variants[1] { sizes: [10] }],
}
