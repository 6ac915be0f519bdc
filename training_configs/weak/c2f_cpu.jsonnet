// The c2f student for 2 cores. WEAK_ROOT holds train.jsonl and dev.jsonl from `coref label`.
(import 'lib/run.libsonnet')((import 'lib/c2f.libsonnet').cpu)
