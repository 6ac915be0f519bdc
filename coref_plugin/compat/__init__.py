"""All that lets AllenNLP 2.10.1 run, unedited, on current libraries.

The `allennlp` script and its spawned workers import AllenNLP before they import any plugin. So
`coref_plugin_compat.pth`, installed at the top of site-packages, puts a one-line finder on
`sys.meta_path`. It imports nothing until a program imports AllenNLP, and then hands over to `hook`.
"""
