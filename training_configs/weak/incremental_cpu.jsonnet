// The incremental student for 2 cores. WEAK_ROOT holds train.jsonl and dev.jsonl from `coref label`.
// Its archive can be the SOURCE_ARCHIVE of any config that is built on the `fast` preset.
(import 'lib/run.libsonnet')((import 'lib/incremental.libsonnet')(import '../lib/fast.libsonnet'))
