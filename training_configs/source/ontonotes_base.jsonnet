// English OntoNotes on SpanBERT-base. Its encoder stands in for the paper's SpanBERT-On (b).
(import 'ontonotes.jsonnet') + {
  model+: { encoder+: { model_name: 'SpanBERT/spanbert-base-cased' } },
}
