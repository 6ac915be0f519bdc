// The `paper` algorithm, narrowed until two cores can show that it learns. Set LITBANK_ROOT.
local experiment = import '../lib/experiment.libsonnet';
local root = std.extVar('LITBANK_ROOT');
local narrow = (import '../lib/paper.libsonnet') + {
  encoder_name:: 'sentence-transformers/all-MiniLM-L12-v2',
  trainable_layers:: 1,
  width:: 128,
  epochs:: 5,
  learning_rate:: 3e-3,
  encoder_learning_rate:: 1e-4,
  model+: { encoder+: { layers: [6], dropout: false }, max_span_width: 10, eviction: {} },
};

experiment(narrow, { type: 'litbank', fold: 0, num_documents: 20 }, root + '#train', root + '#dev')
