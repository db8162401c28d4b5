import pytest
from training import toys

from centrosum.cli.main import main
from centrosum.errors import InputError
from centrosum.research.evaluation.decoders import Recipe
from centrosum.research.evaluation.experiment import load_experiment
from centrosum.system.files import shipped
from centrosum.training.config import Corpus, load_config


@pytest.mark.parametrize("path", sorted(shipped("configs").glob("*.yaml")), ids=lambda p: p.stem)
def test_built_in_configs_load_from_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_config(path) == load_config(path.stem) == load_config(f"configs/{path.name}")


def test_defaults_and_the_papers_model():
    assert load_config().folder.as_posix() == "checkpoints/opinosis-restricted-generic"
    paper = load_config("paper")
    sizes = (paper.embedding_size, paper.hidden_size, paper.layers, paper.vector_layer)
    assert (sizes, paper.dropout) == ((1000, 1000, 2, 2), 0)
    assert (load_config().objective, paper.objective) == ("statements", "sentences")


@pytest.mark.parametrize("grid", ["comparison", "paper1", "paper2"])
def test_the_grids_train_the_papers_objective(grid, tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr("centrosum.training.run.train", seen.append)
    settings = load_experiment(grid).training
    Recipe("opinosis", toys.BagOfWords(), "restricted-generic", settings).train(tmp_path)
    assert [config.objective for config in seen] == ["sentences"]


@pytest.mark.parametrize("stage", ["points", "multilingual", "pretrain", "shipped"])
def test_the_shipped_models_name_no_benchmark_and_clear_raw_text_of_them(stage):
    config = load_config(stage)
    barred = {"opinosis", "amazon", "cmplg80", "brown"}
    assert config.corpora and not barred & {corpus.name for corpus in config.corpora}
    is_raw = (c.weight and not (c.written or c.restated or c.clusters) for c in config.corpora)
    assert set(config.exclude) == barred or not any(is_raw)


def test_tuning_the_encoder_has_its_own_defaults():
    config = load_config(objective="points")
    assert config == load_config("tune-points")
    assert (config.encoder, config.folder.as_posix()) == ("points", "checkpoints/points")
    assert config.learning_rate < load_config("points").learning_rate


@pytest.mark.parametrize("order", [1, -1])
def test_flags_override_yaml_in_either_order(tmp_path, monkeypatch, order):
    (tmp_path / "c.yaml").write_text("seed: 4\nlayers: 3\nlearning_rate: 1e-3\ncorpora: [brown]")
    seen = []
    monkeypatch.setattr("centrosum.training.run.train", lambda c, overwrite: seen.append(c))
    flags = [f"--config={tmp_path / 'c.yaml'}", "--seed=9", "--no-tied"]
    assert main(["train", *flags[::order]]) == 0
    (config,) = seen
    assert (config.seed, config.layers, config.learning_rate, config.tied) == (9, 3, 0.001, False)
    assert config.corpora == (Corpus(name="brown"),)


def test_a_corpus_flag_replaces_a_configs_list():
    assert load_config("pretrain", corpus="amazon").corpora == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hiden_size: 3", "unknown key 'hiden_size' (is it 'hidden_size'?)"),
        ("1: 2", "unknown key '1'"),
        ("layers: 1.5", "c.yaml: layers should be a valid integer, not 1.5"),
        ("layers: true", "layers should be a valid integer"),
        ("layers:", "layers should be a valid integer"),
        ("dropout: .nan", "dropout should be a finite number"),
        ("dropout: 2", "dropout should be less than or equal to 0.95, not 2"),
        ("vocab: closed", "vocab should be 'restricted', 'generic' or 'open'"),
        ("max_steps: 0", "max_steps should be greater than or equal to 1"),
        ("vector_layer: 2", "vector_layer must be between"),
        ("{devices: 4, batch_size: 4}", "batch_size must be at least 8"),
        ("corpora: brown", "corpora should be a valid list"),
        ("corpora: [{weight: 2}]", "corpora.0.name is missing"),
        ("corpora: [{name: brown, wait: 2}]", "unknown key 'corpora.0.wait'"),
        ("corpora: [{name: brown, weight: 0}]", "weight should be greater than 0"),
        ("seed: -1", "seed should be greater"),
        ("patience: -1", "patience should be greater"),
        ("max_minutes: 0", "max_minutes should be greater than 0"),
        ("learning_rate: yes", "learning_rate should be a valid number"),
        ("corpus: ''", "corpus should have at least 1 character"),
        ("format_version: 2", "newer centrosum"),
        ("- a list", "key: value"),
        ("a: [", "c.yaml"),
        ("seed: !!python/object/apply:os.getpid []", "c.yaml"),
        ("init: nowhere", "no such checkpoint folder"),
        ("{objective: points, init: default}", "start from with --encoder"),
    ],
)
def test_a_bad_config_gets_one_line(tmp_path, capsys, text, message):
    (tmp_path / "c.yaml").write_text(text)
    assert main(["train", "--config", str(tmp_path / "c.yaml")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_missing_config_lists_the_built_in_ones():
    with pytest.raises(InputError, match=r"elsewhere/smoke.yaml: no such config .*paper"):
        load_config("elsewhere/smoke.yaml")


@pytest.mark.parametrize(("restarts", "expected"), [("0", True), ("1", False)])
def test_a_requeued_job_does_not_overwrite_its_own_work(monkeypatch, restarts, expected):
    seen = []
    monkeypatch.setenv("SLURM_RESTART_COUNT", restarts)
    monkeypatch.setattr("centrosum.training.run.train", lambda c, overwrite: seen.append(overwrite))
    assert main(["train", "--overwrite"]) == 0
    assert seen == [expected]
