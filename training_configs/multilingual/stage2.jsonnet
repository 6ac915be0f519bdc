// The bundled `multilingual`: SOURCE_ARCHIVE, from stage 1, continued on eight languages.
(import 'stage.libsonnet').second()
