// English GUM on a small multilingual encoder: a free source for other languages. Set GUM_ROOT.
(import '../lib/small_run.libsonnet')('gum', multilingual=true)
