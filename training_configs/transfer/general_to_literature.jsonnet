// The bundled `literature` model: `general`, continued on LitBank fold 0. Set LITBANK_ROOT.
(import '../source/litbank.jsonnet') + {
  model+: { source_archive: 'general', slim: true },
}
