// The linker alone: mentions are given in training and in prediction.
(import 'ontonotes.jsonnet') + { model+: { gold_mentions: true } }
