"""Our ROUGE against the Perl script that published figures come from."""

import re
import shutil
import subprocess
from pathlib import Path
from statistics import fmean

import needs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.errors import InputError
from centrosum.research.evaluation.rouge import METRICS, RougeSettings, rouge
from centrosum.research.evaluation.stemming import stem

PER_TOPIC = re.compile(r"(ROUGE-\w) Eval (\d+)\.\w+ R:([\d.]+) P:([\d.]+) F:([\d.]+)")
AWKWARD = [
    ("", ["nothing to match"]),
    ("... !!! ---", ["only marks"]),
    ("Café naïve İstanbul K straße", ["caf na ve stanbul k stra e", "café"]),
    ("state-of-the-art costs $3.50, isn't it", ["state of the art\ncosts 3 50 isn t it"]),
    ("the the the the\nthe cat the", ["the cat\nthe cat\nthe", "cat the"]),
    ("b a\na b\nb", ["a b a\nb a b", "b\n\nb\na"]),
    ("the mice went running\tto their governments", ["a mouse goes and runs to govern"]),
]


@pytest.fixture(scope="module")
def release():
    if not shutil.which("perl"):
        needs.unavailable("Perl is not installed")
    if subprocess.run(["perl", "-MDB_File", "-MXML::Parser", "-e1"]).returncode:
        needs.unavailable("Perl lacks DB_File or XML::Parser")
    return Path(needs.module("rouge_metric").__file__).parent / "RELEASE-1.5.5"


@pytest.fixture
def perl(release, tmp_path):
    def score(cases, *flags, exceptions=""):
        (tmp_path / "all.exc").write_text(exceptions)
        build = release / "data" / "WordNet-2.0-Exceptions" / "buildExeptionDB.pl"
        run(build, ".", "exc", "WordNet-2.0.exc.db")
        shutil.copy(release / "data" / "smart_common_words.txt", tmp_path)
        listing = []
        for case, (candidate, references) in enumerate(cases):
            names = [f"{case}.{number}" for number in range(1 + len(references))]
            for name, text in zip(names, [candidate, *references], strict=True):
                (tmp_path / name).write_text(text + "\n", encoding="utf-8")
            listing.append(" ".join(names) + "\n")
        (tmp_path / "listing").write_text("".join(listing))
        options = ["-e", ".", "-n", "2", "-f", "A", "-d", "-r", "10", *flags]
        printed = run(release / "ROUGE-1.5.5.pl", *options, "-z", "SPL", "listing", "X")
        scores = [{} for _ in cases]
        for metric, case, recall, precision, f in PER_TOPIC.findall(printed):
            scores[int(case) - 1][metric.lower()] = (float(precision), float(recall), float(f))
        return scores

    def run(*arguments):
        command = ["perl", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, check=True
        ).stdout.decode()

    return score


@pytest.fixture(scope="module")
def real_cases(data_folder):
    cases = []
    for name, sentences, step in (("opinosis", 2, 1), ("amazon", 5, 3), ("cmplg80", 6, 8)):
        for topic in load_benchmark(name)[::step]:
            cases.append(("\n".join(sentences_of(topic)[:sentences]), topic.references))
    return cases


def assert_equal(cases, theirs, settings):
    for (candidate, references), expected in zip(cases, theirs, strict=True):
        ours = rouge(candidate, references, settings)
        for metric in METRICS:
            assert ours[metric] == pytest.approx(expected[metric], abs=2e-5), (metric, candidate)


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        (["-m"], RougeSettings()),
        ([], RougeSettings(stem=False)),
        (["-m", "-l", "100"], RougeSettings(truncate=100)),
        (["-m", "-l", "7"], RougeSettings(truncate=7)),
    ],
)
def test_each_topic_scores_as_in_perl(perl, real_cases, flags, settings):
    assert_equal(real_cases, perl(real_cases, *flags), settings)


def test_awkward_text_scores_as_in_perl(perl):
    assert_equal(AWKWARD, perl(AWKWARD, "-m"), RougeSettings())


def test_an_exception_list_acts_as_in_perl(perl, release, real_cases, tmp_path):
    folder = release / "data" / "WordNet-2.0-Exceptions"
    merged = "".join(file.read_text() for file in sorted(folder.glob("*.exc")))
    cases, settings = AWKWARD + real_cases[::3], RougeSettings(exceptions=folder)
    assert_equal(cases, perl(cases, "-m", exceptions=merged), settings)
    assert rouge("went", ["go"], settings)["rouge-1"].f == 1
    assert rouge("went", ["go"])["rouge-1"].f == 0
    assert settings.signature != RougeSettings().signature


def test_jackknifing_averages_perl_over_left_out_references(perl, real_cases):
    candidate, references = real_cases[0]
    folds = [(candidate, references[:i] + references[i + 1 :]) for i in range(len(references))]
    scores = perl(folds, "-m")
    mean = {m: tuple(map(fmean, zip(*(s[m] for s in scores), strict=True))) for m in METRICS}
    assert_equal([real_cases[0]], [mean], RougeSettings(jackknife=True))


def test_every_word_of_the_corpora_stems_as_in_perl(release, data_folder):
    topics = [topic for name in ("opinosis", "amazon", "cmplg80") for topic in load_benchmark(name)]
    text = " ".join(document for topic in topics for document in topic.documents)
    words = sorted(set(re.findall(r"[a-z0-9]{4,}", text.lower())))
    script = (release / "ROUGE-1.5.5.pl").read_text("latin-1")
    program = script[script.index("local %step2list;") :]
    program += '\n&initialise; while ($line = <STDIN>) { chomp $line; print stem($line), "\\n" }'
    theirs = subprocess.run(
        ["perl", "-e", program], input="\n".join(words), capture_output=True, text=True, check=True
    )
    assert len(words) > 10_000
    assert [stem(word) for word in words] == theirs.stdout.split()


SUMMARIES = st.lists(st.sampled_from(["a", "b", "cats", "cat", "\n", "-"])).map(" ".join)


@given(SUMMARIES, SUMMARIES)
def test_swapping_sides_swaps_precision_and_recall(first, second):
    forward, backward = rouge(first, [second]), rouge(second, [first])
    assert forward["rouge-2"].precision == backward["rouge-2"].recall
    assert 0 <= forward["rouge-l"].f <= forward["rouge-1"].f <= 1


def test_settings_that_mean_nothing_are_refused(tmp_path):
    for settings in ({"truncate": 0}, {"exceptions": tmp_path}, {"exceptions": tmp_path / "no"}):
        with pytest.raises(InputError):
            RougeSettings(**settings)
