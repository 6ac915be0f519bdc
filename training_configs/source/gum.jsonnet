// A source model from freely available data. GUM_ROOT is the folder with dep/ and splits.md.
local experiment = import '../lib/experiment.libsonnet';
local root = std.extVar('GUM_ROOT');

experiment(import '../lib/fast.libsonnet', { type: 'corefud' }, root + '#train', root + '#dev')
