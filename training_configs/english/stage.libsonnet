// One stage of a bundled English model's training, on `mixture`, which names corpora.
local mixed = import '../lib/mixed.libsonnet';
local corpora = import 'corpora.libsonnet';

local pronouns = ['he him his himself', 'she her hers herself', 'it its itself', 'they them their theirs themselves we us our'];

function(preset, mixture, steps, seed, source=null)
  mixed(preset, mixture, corpora.paths, steps, seed, source) + {
    model+: {
      linker+: { agreement: { pronouns: [std.split(set, ' ') for set in pronouns] } },
      conventions: { ontonotes: { singletons: false }, gum: {}, litbank: {}, _tne: {} },
      default_conventions: 'ontonotes',
    },
  }
