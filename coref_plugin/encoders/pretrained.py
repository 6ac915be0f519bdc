"""A published encoder's files: where they come from, and whether they are whole."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coref_plugin.errors import CorefError

# The commits that the bundled models were trained on.
_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json")
# No other option is let through: an archive's config must not name files or code.
_TOKENIZER_OPTIONS = ("do_lower_case", "strip_accents", "tokenize_chinese_chars")


class Pretrained:
    """A folder, or a name on the model hub. The hub is not asked for what its cache has."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        self._name = name
        revision = revision or _REVISIONS.get(name)
        with self._errors():
            self.folder = Path(name) if Path(name).is_dir() else cached_folder(name, revision)
        self._origin = str(self.folder or name)
        self._options = {"local_files_only": True} if self.folder else {"revision": revision}

    def config(self) -> Any:
        from transformers import AutoConfig

        return self._load(AutoConfig)

    def tokenizer(self, options: Mapping[str, bool], vocab_size: int) -> Any:
        from transformers import AutoTokenizer

        for key, value in options.items():
            if key not in _TOKENIZER_OPTIONS or not isinstance(value, bool):
                known = ", ".join(_TOKENIZER_OPTIONS)
                raise CorefError(f"tokenizer_options takes true or false for {known}, not {key!r}")
        tokenizer = self._load(AutoTokenizer, **options)
        if not tokenizer.is_fast:
            raise CorefError(f"{self._name!r} is not an encoder with a fast tokenizer")
        # Without its files, a tokenizer is built all the same, and finds every word unknown.
        if not vocab_size / 2 < tokenizer.vocab_size <= vocab_size:
            sizes = f"{tokenizer.vocab_size} tokens, and its config {vocab_size}"
            raise self._damaged(f"its tokenizer has {sizes}")
        return tokenizer

    def weights(self, model_class: Any, config: Any, **options: Any) -> Any:
        """Refuses a file that lacks a tensor, which transformers would fill at random."""
        transformer, report = self._load(
            model_class, config=config, output_loading_info=True, **options
        )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise self._damaged(f"its weights lack {missing[0]}")
        return transformer

    def _load(self, auto_class: Any, **options: Any) -> Any:
        with self._errors():
            return auto_class.from_pretrained(
                self._origin, trust_remote_code=False, **self._options, **options
            )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # tokenizers and safetensors raise no narrower class
            raise CorefError(f"cannot load the encoder {self._name!r}: {error}") from error

    def _damaged(self, cause: str) -> CorefError:
        return CorefError(f"the encoder in {self._origin} is damaged: {cause}. Fetch it again")


def cached_folder(name: str, revision: str | None = None) -> Path | None:
    """The hub cache's folder for this revision, if a download has filled it."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision or _REVISIONS.get(name))
    if not isinstance(config, str):
        return None
    files = {path.name for path in Path(config).parent.iterdir() if path.exists()}
    whole = files.intersection(_WEIGHTS) and files.intersection(_VOCABULARIES)
    return Path(config).parent if whole else None
