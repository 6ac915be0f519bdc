// A source model from freely available data. GUM_ROOT is the folder with dep/ and splits.md.
local experiment = import '../lib/experiment.libsonnet';
local fast = import '../lib/fast.libsonnet';
local root = std.extVar('GUM_ROOT');

experiment(fast { epochs:: 8 }, { type: 'corefud' }, root + '#train', root + '#dev')
