"""Packaging. AllenNLP itself is installed apart, with `--no-deps`: see docs/install.md."""

import platform
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_py import build_py

HOOK = "coref_plugin_compat.pth"


class BuildWithHook(build_py):
    """Puts the start-up hook at the top of site-packages, where Python looks for `.pth` files."""

    def run(self) -> None:
        super().run()
        # An editable wheel leaves `build_lib` out, but takes what lies in `install_lib`.
        install = self.get_finalized_command("install")
        folder = install.install_lib if self.editable_mode else self.build_lib
        self.mkpath(folder)
        self.copy_file(f"coref_plugin/compat/{HOOK}", str(Path(folder, HOOK)))


# What AllenNLP and allennlp-models import, without their pins to the libraries of 2022.
FOR_ALLENNLP = [
    "base58",
    "cached-path>=1.6",
    "conllu",
    "dill",
    "ftfy",
    "h5py",
    "jsonnet>=0.20",
    "lmdb",
    "more-itertools",
    "nltk",
    "requests",
    "scikit-learn",
    "sentencepiece",
    "tensorboardX",
    "termcolor",
    "word2number",
]
RAY = ["ray[data]>=2.50"]
# Where this cannot be compiled, the package installs without it and uses ONNX Runtime's kernels.
KERNELS = Extension(
    "coref_plugin.encoders.avx2.native.kernels",
    sources=sorted(map(str, Path("coref_plugin/encoders/avx2/native").glob("*.c"))),
    depends=["coref_plugin/encoders/avx2/native/kernels.h"],
    extra_compile_args=["-O3", "-fno-math-errno", "-fno-wrapv"],
    libraries=["m"],
    optional=True,
)

setup(
    name="coref-plugin",
    version="0.1.0",
    description="Coreference resolution for text that is not OntoNotes: an AllenNLP plugin",
    license="Apache-2.0",
    python_requires=">=3.11.4",  # the first with tarfile's extraction filters
    packages=find_packages(include=["coref_plugin", "coref_plugin.*"]),
    package_data={"": ["*", "*/*", "*/*/*"]},
    exclude_package_data={"": ["*.pyc", "*.so"]},
    ext_modules=[KERNELS] if platform.machine() == "x86_64" else [],
    install_requires=[
        "filelock",
        "jinja2",
        "markdown-it-py>=3",
        "markdownify>=1",
        "matplotlib",
        "numpy",
        "onnx",
        "onnxruntime>=1.17",  # the C API that operators.c calls
        "onnxscript",
        "py3langid>=0.4",
        "pyarrow>=14",
        "pydantic>=2",
        "pyspellchecker",
        "regex",
        "safetensors",
        "scipy",
        "spacy>=3.8",
        "torch>=2.6",  # the first whose `torch.load` refuses code by default
        "tqdm",
        "transformers>=5",
        *FOR_ALLENNLP,
    ],
    extras_require={
        "ray": RAY,
        "dev": [
            *"datasets hypothesis mypy playwright pytest pytest-xdist ruff udapi".split(),
            *RAY,
        ],
    },
    entry_points={
        "console_scripts": ["coref = coref_plugin.cli.main:main"],
        "spacy_factories": [
            "incremental_coref = coref_plugin.inference.spacy_component:make_component"
        ],
    },
    cmdclass={"build_py": BuildWithHook},
)
