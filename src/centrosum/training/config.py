"""A run's settings: configs/default.yaml, changed by another YAML file, changed by flags."""

import difflib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

import yaml

from centrosum.errors import InputError
from centrosum.files import shipped

FORMAT_VERSION = 1
SIZES = ("embedding_size", "hidden_size", "layers", "vector_layer", "tied")


def _key(meaning: str, low: float = 0, high: float = math.inf, *, free: bool = False) -> Any:
    """A `free` key says where or on what to train, so it may change when a run resumes."""
    return field(metadata={"help": meaning, "low": low, "high": high, "free": free})


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """An entry of `corpora`."""

    name: str
    split: Literal["all", "validation", "test"] = "all"
    weight: float = 1.0
    """How often each sentence is seen in an epoch."""
    clean: bool = False
    """Keep only whole sentences without quotations, brackets or markup, each once."""
    written: bool = False
    """It holds themes with their statements, as data/statements does."""
    sentences: int = 0
    """Read no more than so many; 0 for all."""


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    """Made by `load_config`. The values are in configs/default.yaml."""

    objective: Literal["statements", "sentences"] = _key(
        "write a cluster's statement from its centroid, or each sentence from its own vector"
    )
    vocab: Literal["restricted", "generic", "open"] = _key(
        "the corpus's words, the generic text's too, or the encoder's word pieces"
    )
    data: Literal["restricted", "generic"] = _key(
        "the corpus's sentences, or also Brown and the other summarization corpus"
    )
    corpus: str = _key("opinosis, amazon, tipster, cmplg80, or a file or folder of your own")
    corpora: tuple[Corpus, ...] = _key("corpora to train on, in place of corpus and data")
    exclude: tuple[str, ...] = _key("corpora whose sentences are left out wherever they occur")
    text_column: str | None = _key("the column of your own table that holds the text")
    lines: bool = _key("each line of your own text is one sentence")
    domain_share: float = _key("the corpus's least share of generic data", 0, 0.99)
    min_count: int = _key("words seen less often are unknown", 1)
    max_words: int = _key("longer sentences are left out", 1)
    statement_share: float = _key("share of the sentences that serve as statements", 0.001, 1)
    held_out: float = _key("share of the corpus kept for validation, 2,000 at most", 0, 0.5)

    encoder: str = _key("a built-in encoder, or a sentence-transformers model or folder")
    init: str | None = _key("a checkpoint to fine-tune; 'default' is the shipped one")
    embedding_size: int = _key("width of token embeddings", 1)
    hidden_size: int = _key("units in each LSTM layer", 1)
    layers: int = _key("LSTM layers", 1)
    vector_layer: int = _key("the layer that gets the vector at every step", 1)
    tied: bool = _key("a word list's output layer shares its embeddings")

    dropout: float = _key("dropout before and after each layer", 0, 0.95)
    weight_decay: float = _key("AdamW's weight decay")
    vector_noise: float = _key("greatest length of the Gaussian noise added to a vector")
    vector_mixing: float = _key("share of vectors mixed with their neighbours'", 0, 1)
    vector_dropout: float = _key("share of vectors set to zero", 0, 1)

    batch_size: int = _key("sentences per optimiser step, over all devices", 1)
    length_buckets: int = _key("batches sorted by length together; 1 mixes all lengths", 1)
    learning_rate: float = _key("peak learning rate")
    warmup_steps: int = _key("steps until the peak, from which it falls linearly")
    max_steps: int = _key("optimiser steps", 1)
    max_minutes: float | None = _key("finish after this much training, encoding aside")
    gradient_clip: float = _key("greatest gradient norm; 0 for no limit")
    softmax_samples: int = _key("tokens scored in a step of a large vocabulary; 0 for all")
    validate_every: int = _key("steps between validations", 1)
    patience: int = _key("stop after this many validations without a gain; 0 for never")
    seed: int = _key("seed for weights, data order and noise", 0, 2**32 - 1)

    accelerator: Literal["auto", "cpu", "gpu"] = _key("auto takes CUDA if present", free=True)
    devices: int = _key("GPUs, or CPU processes, on each node", 1, free=True)
    nodes: int = _key("machines, started by torchrun or SLURM", 1, free=True)
    accumulation: int = _key("parts in which a device takes its share of a batch", 1, free=True)
    precision: Literal["auto", "fp32", "bf16"] = _key("auto is bf16 if native", free=True)
    save_every: int = _key("steps between saves of the state to resume from", 1, free=True)
    half_precision_weights: bool = _key("store the checkpoint as fp16", free=True)
    output: str | None = _key("by default checkpoints/<corpus>-<vocab>-<data>", free=True)

    def __post_init__(self) -> None:
        for key in fields(self):
            value, low, high = getattr(self, key.name), key.metadata["low"], key.metadata["high"]
            if type(value) in (int, float) and not low <= value <= high:
                allowed = f"at least {low}" if high == math.inf else f"between {low} and {high}"
                raise InputError(f"{key.name} must be {allowed}, not {value}")
        if any(corpus.weight <= 0 for corpus in self.corpora):
            raise InputError("every weight in corpora must be above 0")
        if self.max_minutes == 0:
            raise InputError("max_minutes must be above 0")
        if self.vector_layer > self.layers:
            raise InputError(f"vector_layer must be between 1 and layers ({self.layers})")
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
        if self.corpora:
            return Path("checkpoints", f"corpora-{self.vocab}")
        return Path("checkpoints", f"{Path(self.corpus).resolve().stem}-{self.vocab}-{self.data}")

    def settings(self) -> dict[str, Any]:
        """The keys that decide what is learned, as JSON."""
        values = json.loads(json.dumps(asdict(self)))
        # Runs of format 1 recorded no such keys, and must still be known for the same run.
        for corpus in values["corpora"]:
            for name in [name for name in ("written", "sentences") if not corpus[name]]:
                del corpus[name]
        return {key.name: values[key.name] for key in fields(self) if not key.metadata["free"]}


def load_config(file: str | Path | None = None, /, **overrides: Any) -> TrainingConfig:
    """`file` is a YAML file, or the name of one in configs/. `overrides` win over it."""
    values = _read(shipped("configs", "default.yaml"))
    if file is not None:
        values |= _read(_find(file))
    overrides = _checked(TrainingConfig, overrides)
    if "corpus" in overrides and "corpora" not in overrides:
        values["corpora"] = ()
    values |= overrides
    if values["corpora"] and "data" in overrides:
        raise InputError("data cannot be set beside a config's list of corpora: give a corpus too")
    if values["init"] is not None:
        values |= _inherited(values["init"], overrides)
    return TrainingConfig(**values)


def init_folder(init: str) -> Path:
    path = Path(init).expanduser()
    if not path.exists() and path in (Path("default"), Path("checkpoints/default")):
        return shipped("checkpoints", "default")
    return path


def _inherited(init: str, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A checkpoint brings its sizes, its vocabulary and, unless one is named, its encoder."""
    from centrosum.decoder.checkpoint import load_checkpoint

    checkpoint = load_checkpoint(init_folder(init))
    fixed = {name: getattr(checkpoint.shape, name) for name in SIZES}
    listed = checkpoint.training.get("settings", {}).get("vocab", "restricted")
    fixed["vocab"] = "open" if checkpoint.words is None else listed
    for name, value in fixed.items():
        if overrides.get(name, value) != value:
            raise InputError(f"{init} has {name} {value}, which fine-tuning cannot change")
    return fixed | {"encoder": overrides.get("encoder", checkpoint.encoder)}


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
        return _checked(TrainingConfig, values)
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error


def _checked(schema: type, values: Mapping[str, Any]) -> dict[str, Any]:
    types = {key.name: key.type for key in fields(schema)}
    for name in values.keys() - types.keys():
        close = difflib.get_close_matches(str(name), types, n=1)
        raise InputError(f"unknown key '{name}'" + "".join(f" (is it '{c}'?)" for c in close))
    return {name: _converted(name, types[name], value) for name, value in values.items()}


def _converted(name: str, kind: Any, value: Any) -> Any:
    if get_origin(kind) is UnionType and NoneType in get_args(kind):
        return None if value is None else _converted(name, get_args(kind)[0], value)
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")
        return value
    if get_origin(kind) is tuple and isinstance(value, list | tuple):
        return tuple(_converted(name, get_args(kind)[0], entry) for entry in value)
    if kind is Corpus:
        return _corpus(value)
    if kind is str and isinstance(value, Path):
        return str(value)
    if kind is float and type(value) in (int, float, str):
        try:  # YAML reads 1e-3 as a string.
            if math.isfinite(float(value)):
                return float(value)
        except ValueError:
            pass
    elif type(value) is kind and value != "":
        return value
    expected = {int: "a whole number", float: "a number", bool: "true or false", str: "a name"}
    raise InputError(f"{name} must be {expected.get(kind, 'a list')}, not {value!r}")


def _corpus(entry: Any) -> Corpus:
    if isinstance(entry, Corpus):
        return entry
    values = _checked(Corpus, entry if isinstance(entry, dict) else {"name": entry})
    if "name" not in values:
        raise InputError("every entry of corpora needs a name")
    return Corpus(**values)
