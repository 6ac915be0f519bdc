// How many dev documents it takes, on fold 0. Set the variables of gum_to_litbank.jsonnet.
local curves = import 'gum_to_litbank.jsonnet';

curves {
  title: 'GUM to LitBank: the size of dev',
  sizes: [10, 40],
  folds: [0],
  gold_mentions: false,
  source_test:: null,
  dev_sizes: [1, 2, 5],
  // More epochs, for dev to choose among.
  local longer = { config+: { trainer+: { num_epochs: 8 } } },
  variants: [curves.variants[0] + longer, curves.variants[1] + longer + { sizes: [10] }],
}
