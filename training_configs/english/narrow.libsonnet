// The preset of a faster `english-small`, whose head is narrower.
(import 'small_pruned.libsonnet') {
  rank:: 128,
  width:: 192,
  model+: { linker+: { product_size: 64 } },
  trainer+: { bf16: true },
}
