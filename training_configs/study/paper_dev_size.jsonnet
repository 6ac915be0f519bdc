// Figure 3 of Xia and Van Durme (2021): twenty runs of 60 epochs on PreCo, on which early stopping
// is replayed. Set PRECO_ROOT, and SOURCE_RUNS as for paper.jsonnet.
local corpora = import '../lib/corpora.libsonnet';
local run = import '../lib/paper_run.libsonnet';

local source = std.extVar('SOURCE_RUNS') + '/ontonotes/model.tar.gz';
local to_the_end = { trainer+: { num_epochs: 60, patience: null } };

{
  title: 'Transfer to preco: the size of dev',
  sizes: [1, 5, 10, 15, 25, 50, 100, 150, 250, 500],
  dev_sizes: [1, 5, 10, 15, 25, 50, 100, 150, 250],
  dev_patience: 10,
  test: { data_path: corpora.preco.test },
  gold_mentions: false,
  variants: [
    { name: 'Transfer (on)', config: run('preco', source) + to_the_end },
    { name: 'SpanBERT-On (L)', config: run('preco', source, encoder_only=true) + to_the_end },
  ],
}
