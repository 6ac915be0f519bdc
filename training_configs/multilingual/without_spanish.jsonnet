// Stage 2 with one language left out: the source of study/unseen_language.jsonnet.
(import 'stage.libsonnet').second(without=['es'])
