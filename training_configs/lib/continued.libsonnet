// A preset with adapters, continued on ROOT#train from a source that `mixed.libsonnet` trained.
local experiment = import 'experiment.libsonnet';
local mixed = import 'mixed.libsonnet';

function(preset, reader, root, source)
  local gentle = preset { epochs:: 5, learning_rate:: 6e-4, encoder_learning_rate:: 6e-4 };
  experiment(gentle, reader, root + '#train', root + '#dev', source) + {
    model: mixed(gentle, {}, {}, 0, 0, source).model,
    trainer+: { grad_norm: 2 },
  }
