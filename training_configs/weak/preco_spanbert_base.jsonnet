// WEAK_ROOT holds PreCo's train text and its 500 held-out documents, labelled by `coref label`.
(import 'lib/run.libsonnet')((import 'lib/c2f.libsonnet').spanbert_base { epochs:: 2 })
