// English to Norwegian. Set NARC_ROOT, GUM_ROOT, and SOURCE_ARCHIVE to what
// source/gum_multilingual.jsonnet trained.
local corpora = import '../lib/corpora.libsonnet';

{
  title: 'English GUM to Norwegian NARC',
  sizes: [0, 10, 25, 100],
  min_steps: 240,
  test: { data_path: corpora.narc.test },
  source_test: { reader: corpora.gum.reader, data_path: corpora.gum.test },
  variants: [
    { name: 'from GUM', config: import '../transfer/gum_to_narc.jsonnet' },
    {
      name: 'from scratch',
      config: (import '../lib/small_run.libsonnet')('narc', multilingual=true),
    },
  ],
}
