// `english-small`, pruned further with no training.
local pruned = import 'small_pruned.libsonnet';
local refitted = import 'refitted.libsonnet';

refitted(pruned { rank:: 128 }, 'english-small', heads=0.333, units=0.333)
