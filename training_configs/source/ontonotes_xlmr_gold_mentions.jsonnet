// The linker alone: mentions are given in training and in prediction.
(import 'ontonotes_xlmr.jsonnet') + { model+: { gold_mentions: true } }
