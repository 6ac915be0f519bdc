// SOURCE_ARCHIVE is what source/gum.jsonnet trained.
(import '../source/litbank.jsonnet') + { model+: { source_archive: std.extVar('SOURCE_ARCHIVE') } }
