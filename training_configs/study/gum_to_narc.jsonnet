// English to Norwegian. Set NARC_ROOT, and SOURCE_ARCHIVE to what source/gum_multilingual.jsonnet
// trained.
local corpora = import '../lib/corpora.libsonnet';

{
  title: 'English GUM to Norwegian NARC',
  sizes: [0, 10, 25, 100],
  min_steps: 400,
  test: { data_path: corpora.narc.test },
  variants: [
    { name: 'from GUM', config: import '../transfer/gum_to_narc.jsonnet' },
    {
      name: 'from scratch',
      config: (import '../lib/small_run.libsonnet')('narc', multilingual=true),
    },
  ],
}
