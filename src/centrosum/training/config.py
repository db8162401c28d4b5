"""A run's settings: configs/default.yaml, changed by another YAML file, changed by flags."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic import StrictBool as Flag
from pydantic import StrictInt as Whole
from pydantic.dataclasses import dataclass

from centrosum.encoders import find_point_folder
from centrosum.errors import InputError
from centrosum.system.files import shipped

FORMAT_VERSION = 1
SIZES = ("embedding_size", "hidden_size", "layers", "vector_layer", "tied")
_FREE = "accelerator devices nodes accumulation precision save_every half_precision_weights output"
"""These say where or on what to train, so they may change when a run resumes."""
_RULES = ConfigDict(extra="forbid", allow_inf_nan=False, str_min_length=1)

# YAML reads 1e-3 as a string, which is converted, and "yes" as a flag, which must not be.
Number = Annotated[float, BeforeValidator(lambda n: str(n) if isinstance(n, bool) else n)]
Name = Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, Path) else name)]


def _key(meaning: str, low: float | None = None, high: float | None = None, **limits: Any) -> Any:
    return Field(description=meaning, ge=low, le=high, **limits)


@dataclass(frozen=True, kw_only=True, config=_RULES)
class Corpus:
    """An entry of `corpora`."""

    name: Name
    split: Literal["all", "validation", "test"] = "all"
    weight: Number = Field(default=1.0, ge=0)
    """How often each sentence is seen in an epoch. With 0, others only look sentences up in it."""
    clean: Flag = False
    """Keep only whole sentences without quotations, brackets or markup, each once."""
    written: Flag = False
    """It holds themes with their statements, as data/statements does."""
    clusters: Flag = False
    """It states clusters of the other corpora's sentences, as data/clusters.txt does."""
    restated: Flag = False
    """It holds sentences with their points, as data/points does."""
    sentences: Whole = Field(default=0, ge=0)
    """Read no more than so many; 0 for all."""


def _named(entry: Any) -> Any:
    return {"name": entry} if isinstance(entry, str | Path) else entry


_Entry = Annotated[Corpus, BeforeValidator(_named)]


@dataclass(frozen=True, kw_only=True, config=_RULES)
class TrainingConfig:
    """Made by `load_config`. The values are in configs/default.yaml."""

    objective: Literal["statements", "sentences", "points"] = _key(
        "decode a cluster's statement, or each sentence from its own vector; or tune the encoder"
    )
    vocab: Literal["restricted", "generic", "open"] = _key(
        "the corpus's words, the generic text's too, or the encoder's word pieces"
    )
    data: Literal["restricted", "generic"] = _key(
        "the corpus's sentences, or also Brown and the other summarization corpus"
    )
    corpus: Name = _key("opinosis, amazon, tipster, cmplg80, or a file or folder of your own")
    corpora: tuple[_Entry, ...] = _key("corpora to train on, in place of corpus and data")
    exclude: tuple[Name, ...] = _key("corpora whose sentences are left out wherever they occur")
    text_column: Name | None = _key("the column of your own table that holds the text")
    lines: Flag = _key("each line of your own text is one sentence")
    domain_share: Number = _key("the corpus's least share of generic data", 0, 0.99)
    min_count: Whole = _key("words seen less often are unknown", 1)
    max_words: Whole = _key("longer sentences are left out", 1)
    statement_share: Number = _key("share of the sentences that serve as statements", 0.001, 1)
    held_out: Number = _key("share of the corpus kept for validation, 2,000 at most", 0, 0.5)

    encoder: Name = _key("a built-in encoder, or a sentence-transformers model or folder")
    init: Name | None = _key("a checkpoint to fine-tune; 'default' is the shipped one")
    embedding_size: Whole = _key("width of token embeddings", 1)
    hidden_size: Whole = _key("units in each LSTM layer", 1)
    layers: Whole = _key("LSTM layers", 1)
    vector_layer: Whole = _key("the layer that gets the vector at every step", 1)
    tied: Flag = _key("a word list's output layer shares its embeddings")

    dropout: Number = _key("dropout before and after each layer", 0, 0.95)
    weight_decay: Number = _key("AdamW's weight decay", 0)
    vector_noise: Number = _key("greatest length of the Gaussian noise added to a vector", 0)
    vector_mixing: Number = _key("share of vectors mixed with their neighbours'", 0, 1)
    vector_dropout: Number = _key("share of vectors set to zero", 0, 1)

    batch_size: Whole = _key("sentences per optimiser step, over all devices", 1)
    length_buckets: Whole = _key("batches sorted by length together; 1 mixes all lengths", 1)
    learning_rate: Number = _key("peak learning rate", 0)
    warmup_steps: Whole = _key("steps until the peak, from which it falls linearly", 0)
    max_steps: Whole = _key("optimiser steps", 1)
    max_minutes: Number | None = _key("finish after this much training, encoding aside", gt=0)
    gradient_clip: Number = _key("greatest gradient norm; 0 for no limit", 0)
    softmax_samples: Whole = _key("tokens scored in a step of a large vocabulary; 0 for all", 0)
    validate_every: Whole = _key("steps between validations", 1)
    patience: Whole = _key("stop after this many validations without a gain; 0 for never", 0)
    seed: Whole = _key("seed for weights, data order and noise", 0, 2**32 - 1)

    accelerator: Literal["auto", "cpu", "gpu"] = _key("auto takes CUDA if present")
    devices: Whole = _key("GPUs, or CPU processes, on each node", 1)
    nodes: Whole = _key("machines, started by torchrun or SLURM", 1)
    accumulation: Whole = _key("parts in which a device takes its share of a batch", 1)
    precision: Literal["auto", "fp32", "bf16"] = _key("auto is bf16 if native")
    save_every: Whole = _key("steps between saves of the state to resume from", 1)
    half_precision_weights: Flag = _key("store the checkpoint as fp16")
    output: Name | None = _key("by default checkpoints/<corpus>-<vocab>-<data>")

    def __post_init__(self) -> None:
        if self.vector_layer > self.layers:
            raise InputError(f"vector_layer must be between 1 and layers ({self.layers})")
        if self.corpora and not any(corpus.weight for corpus in self.corpora):
            raise InputError("at least one corpus's weight should be greater than 0")
        if self.batch_size < 2 * self.parts and self.parts > 1:
            raise InputError(
                f"batch_size must be at least {2 * self.parts} for so many devices and parts"
            )

    @property
    def parts(self) -> int:
        """The pieces that one optimiser step's batch is cut into."""
        return self.devices * self.nodes * self.accumulation

    @property
    def sentences_needed(self) -> int:
        """So many give every step new examples."""
        share = self.statement_share if self.objective == "statements" else 1
        return round(self.max_steps * self.batch_size / share)

    @property
    def folder(self) -> Path:
        if self.output:
            return Path(self.output).expanduser()
        if self.objective == "points":
            return Path("checkpoints", "points")
        if self.corpora:
            return Path("checkpoints", f"corpora-{self.vocab}")
        return Path("checkpoints", f"{Path(self.corpus).resolve().stem}-{self.vocab}-{self.data}")

    def settings(self) -> dict[str, Any]:
        """The keys that decide what is learned, as JSON."""
        values = _SCHEMA.dump_python(self, mode="json", exclude={*_FREE.split()})
        # Runs of format 1 recorded no such keys, and must still be known for the same run.
        for corpus in values["corpora"]:
            for name in ("written", "clusters", "restated", "sentences"):
                if not corpus[name]:
                    del corpus[name]
        return dict(values)


_SCHEMA = TypeAdapter(TrainingConfig)


def load_config(file: str | Path | None = None, /, **overrides: Any) -> TrainingConfig:
    """`file` is a YAML file, or the name of one in configs/. `overrides` win over it."""
    given = {} if file is None else _read(_find(file))
    values = _read(shipped("configs", "default.yaml"))
    asked = values | given | overrides
    if asked["init"] is not None and asked["objective"] == "statements":
        values |= _read(shipped("configs", "finetune.yaml"))
    if asked["objective"] == "points":
        values |= _read(shipped("configs", "tune-points.yaml"))
    values |= given
    if "corpus" in overrides and "corpora" not in overrides:
        values["corpora"] = ()
    values |= overrides
    if values["corpora"] and "data" in overrides:
        raise InputError("data cannot be set beside a config's list of corpora: give a corpus too")
    if values["init"] is not None and values["objective"] == "points":
        raise InputError("init names a decoder: name the encoder to start from with --encoder")
    if values["init"] is not None:
        values |= _inherited(str(values["init"]), overrides, given.get("encoder"))
    try:
        return _SCHEMA.validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        in_file = fault["loc"] and fault["loc"][0] in given.keys() - overrides.keys()
        raise InputError(f"{file}: " * bool(in_file) + _explained(fault)) from error


def _explained(fault: Mapping[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] in ("unexpected_keyword_argument", "invalid_key"):
        close = difflib.get_close_matches(key, TrainingConfig.__annotations__, n=1)
        return f"unknown key '{key}'" + "".join(f" (is it '{name}'?)" for name in close)
    if fault["type"] == "missing":
        return f"{key} is missing"
    rule = fault["msg"].partition(" ")[2].replace("tuple", "list")  # "Input should be ..."
    return f"{key} {rule}, not {fault['input']!r}"


def init_folder(init: str) -> Path:
    path = Path(init).expanduser()
    if not path.exists() and path in (Path("default"), Path("checkpoints/default")):
        return shipped("checkpoints", "default")
    return path


def _inherited(init: str, overrides: Mapping[str, Any], named: str | None) -> dict[str, Any]:
    """A checkpoint brings its sizes, its vocabulary and, unless one is named, its encoder."""
    from centrosum.decoder.checkpoint import load_checkpoint

    checkpoint = load_checkpoint(init_folder(init))
    fixed = {name: getattr(checkpoint.shape, name) for name in SIZES}
    listed = checkpoint.training.get("settings", {}).get("vocab", "restricted")
    fixed["vocab"] = "open" if checkpoint.words is None else listed
    for name, value in fixed.items():
        if overrides.get(name, value) != value:
            raise InputError(f"{init} has {name} {value}, which fine-tuning cannot change")
    # A config written for training from scratch names MiniLM without meaning to change anything.
    is_meant = isinstance(named, str) and find_point_folder(named)
    return fixed | {"encoder": overrides.get("encoder", named if is_meant else checkpoint.encoder)}


def _find(file: str | Path) -> Path:
    path = Path(file).expanduser()
    if path.is_file():
        return path
    built_in = shipped("configs", path.name.removesuffix(".yaml") + ".yaml")
    if path.parent in (Path(), Path("configs")) and built_in.is_file():
        return built_in
    names = ", ".join(sorted(found.stem for found in shipped("configs").glob("*.yaml")))
    raise InputError(f"{file}: no such config file (built in: {names})")


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = yaml.safe_load(path.read_bytes())
        values = {} if stored is None else stored
        if not isinstance(values, dict):
            raise InputError("expected lines of the form 'key: value'")
        if values.pop("format_version", FORMAT_VERSION) not in range(1, FORMAT_VERSION + 1):
            raise InputError("this format_version needs a newer centrosum")
        return values
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
