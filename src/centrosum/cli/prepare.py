"""`centrosum prepare`: fetch, build or convert encoders ahead of their use."""

from pathlib import Path

from centrosum.cli.flags import Parser
from centrosum.encoders import ENCODERS, STORED_ENCODERS, load_encoder


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum prepare",
        description="Fetch a model, build an encoder's stand-in, convert released files, "
        "or train an encoder of your own.",
    )
    parser.add_argument(
        "names",
        nargs="+",
        metavar="NAME",
        help=f"{', '.join(ENCODERS)}, NAME:PATH for released files, "
        "or a sentence-transformers model",
    )
    parser.add_argument(
        "--allow-pickle",
        action="store_true",
        help="open pickled files (gensim models, skip-thought tables), which can run code",
    )
    own = parser.add_argument_group(
        "training your own", "One NAME; with NAME:PATH, start from the word vectors in PATH."
    )
    own.add_argument("--output", type=Path, metavar="DIR", help="a new folder, for NAME:DIR")
    own.add_argument("--corpus", type=Path, metavar="PATH", help="a file or folder of running text")
    own.add_argument(
        "--pairs", type=Path, metavar="FILE", help="paragram: two paraphrases a line, tab between"
    )
    own.add_argument("--epochs", type=int, metavar="N", help="passes over the training data")
    return parser


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    from centrosum.research.encoders.names import EncoderName
    from centrosum.research.stand_ins.prepare import prepare, prepare_own
    from centrosum.research.stand_ins.recipe import Recipe

    if flags.epochs is not None and flags.epochs < 1:
        parser.error("--epochs must be at least 1")
    if flags.output:
        name = EncoderName.parse(flags.names[0])
        if len(flags.names) > 1 or name.method not in STORED_ENCODERS:
            parser.error(f"--output takes one of {', '.join(STORED_ENCODERS)}")
        recipe = Recipe(name, flags.corpus, flags.pairs, flags.epochs, flags.allow_pickle)
        prepare_own(recipe, flags.output)
        _report(f"{name.method}:{flags.output}")
        return 0
    if flags.corpus or flags.pairs or flags.epochs:
        parser.error("--corpus, --pairs and --epochs need --output")
    for given in flags.names:
        if given.partition(":")[0] in STORED_ENCODERS:
            prepare(given, flags.allow_pickle)
        _report(given)
    return 0


def _report(name: str) -> None:
    """Use the encoder once, so that nothing is left to fetch or to fail later."""
    from centrosum.research.encoders.stored_encoder import StoredEncoder

    encoder = load_encoder(name)
    encoder.encode(["A first sentence."])
    encoder.word_pieces()
    report = encoder.stored.report if isinstance(encoder, StoredEncoder) else {}
    stand_in = " (a stand-in)" if report.get("stand_in") else ""
    print(f"{name}{stand_in} is ready, with {encoder.dimension} dimensions")
    if test := report.get("held_out"):
        print(
            f"  {test['task']} among {test['pairs']:,} held out: mean reciprocal rank "
            f"{test['trained']:.3f}, from {test['untrained']:.3f} before training"
        )
