// Set NARC_ROOT, and SOURCE_ARCHIVE to what source/gum_multilingual.jsonnet trained.
(import '../lib/small_run.libsonnet')('narc', std.extVar('SOURCE_ARCHIVE'), multilingual=true)
