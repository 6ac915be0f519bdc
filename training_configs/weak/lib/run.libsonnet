// A student that sees nothing but what `coref label` wrote: train.jsonl and dev.jsonl in the folder
// WEAK_ROOT. No weak config names a gold corpus, so early stopping too follows the rules' labels.
local experiment = import '../../lib/experiment.libsonnet';

function(preset, folder=std.extVar('WEAK_ROOT'))
  experiment(preset, { type: 'coref_documents' }, folder + '/train.jsonl', folder + '/dev.jsonl')
