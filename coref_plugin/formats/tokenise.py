"""The public path of the tokeniser."""

from coref_plugin.text.tokenise import tokenise

__all__ = ["tokenise"]
