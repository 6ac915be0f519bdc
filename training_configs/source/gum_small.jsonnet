// GUM with the `small` preset: the source of the LitBank studies in ../study. Set GUM_ROOT.
(import '../lib/small_run.libsonnet')('gum')
