// incremental_cpu.jsonnet on the `small` preset, as the studies use it.
(import 'lib/run.libsonnet')((import 'lib/incremental.libsonnet')(import '../lib/small.libsonnet'))
