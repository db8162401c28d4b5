"""`--save-study`, a study as input, and `--corrections`."""

import json

import pandas as pd
import pytest

from centrosum import InputError, Study

MAKE = ("--mode", "extractive", "--sentences", 6)


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_a_study_gives_what_its_input_gave(summarize, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        ("north", "Quick delivery.", "The lid sticks."),
        ("south", "It boils fast.", ""),
        ("north", "It came quickly.", "The lid is stiff."),
    ]
    pd.DataFrame(rows, columns=["region", "pros", "cons"]).to_csv("in.csv", index=False)
    asked = "in.csv --text-column pros --text-column cons --group-by region --save-study a.study"

    def files(name, *arguments):
        products = f"--output {name}.jsonl --coded {name}.csv --save-themes {name}-themes.csv"
        summarize(*arguments, *products.split())
        return [(tmp_path / each).read_text() for each in products.split()[1::2]]

    assert files("made", *asked.split(), *MAKE) == files("opened", "a.study")
    with pytest.raises(InputError, match="it holds 'pros / north', 'pros / south', 'cons / north'"):
        Study.open("a.study")
    Study.open("a.study", "cons / north").rename(1, "Lids.").save("a.study")
    coded = read("made.csv")
    coded.loc[(coded["region"] == "south") & (coded["coded_question"] == "pros"), "theme_ids"] = ""
    coded.to_csv("made.csv", index=False)
    lines = summarize("a.study", "--corrections", "made.csv", "--format", "jsonl").out.splitlines()
    _, south, cons = map(json.loads, lines)
    assert (south["uncoded_documents"], "Lids." in cons["summary"]) == (1, True)
    assert "holds edits that would be lost" in summarize(*asked.split(), status=2).err


def test_a_filter_counts_the_same_codes(study, summarize, tmp_path):
    study = study.correct({row: [2] for row in study.draw(9)})
    study.save(path := tmp_path / "a.study")
    asked = ("--where", "stars<=2", "--compare-by", "platform", "--weight-column", "weight")
    found = json.loads(summarize(path, *asked, "--format", "jsonl").out)
    rows = study.summary.coded_frame().query("stars in ('1', '2') and review != ''")
    assert found["input_documents"] == len(rows)
    for theme in found["sentences"]:
        own = rows[[str(theme["id"]) in ids.split(";") for ids in rows["theme_ids"]]]
        weights = [each["weight"].astype(int).sum() for each in (own, rows)]
        assert theme["share"] == pytest.approx(weights[0] / weights[1])
        counts = {each["value"]: each["documents"] for each in theme["comparison"]}
        assert {v: n for v, n in counts.items() if n} == own["platform"].value_counts().to_dict()


@pytest.mark.parametrize("name", ["edited.csv", "edited.xlsx"])
def test_corrections_survive_a_spreadsheet(study, saved, summarize, tmp_path, name):
    summarize(saved, "--coded", tmp_path / "coded.csv")
    rows, (one, two, three) = read(tmp_path / "coded.csv"), study.rows_in(None)[10:13]
    cleared = study.rows_in(1)[-1]

    def corrected(cells):
        for row, cell in cells.items():
            rows.loc[row - 1, "theme_ids"] = cell
        sheet = rows.assign(date=pd.to_datetime(rows["date"]).dt.strftime("%d.%m.%Y"))
        sheet = sheet.drop(columns="platform").sort_values("review", kind="stable").iloc[3:]
        if name.endswith(".csv"):
            sheet.to_csv(tmp_path / name, sep=";", index=False)
        else:
            sheet.to_excel(tmp_path / name, index=False)
        summarize(saved, "--corrections", tmp_path / name, "--save-study", saved)
        return {row: answer.themes for row, answer in Study.open(saved).answers.items()}

    first = {one: (1, 2), two: (3,), cleared: ()}
    assert corrected({one: "1, 2", two: "3.0", cleared: ""}) == first
    # The file is now behind what was learned, which makes no other row a correction.
    assert corrected({three: " 4; "}) == first | {three: (4,)}


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [("theme_ids", "99", "row 3: no theme has the id '99'"), ("review", "New.", "row 3 is no rec")],
)
def test_a_bad_correction_names_its_row(saved, summarize, tmp_path, column, cell, message):
    summarize(saved, "--coded", coded := tmp_path / "coded.csv")
    rows, content = read(coded), saved.read_bytes()
    rows.loc[1, "theme_ids"], rows.loc[1, column] = "1", cell
    rows.to_csv(coded, index=False)
    assert message in summarize(saved, "--corrections", coded, "--save-study", saved, status=2).err
    assert saved.read_bytes() == content


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("a.study --query lids", "--query was settled"),
        ("a.study b.csv", "read alone"),
        ("a.study", "no such file"),
        ("a.study --output a.study", "written by --save-study"),
        ("a.csv --corrections b.csv", "needs a study"),
        ("a.csv --save-study b.csv", "ends in .study"),
    ],
)
def test_bad_usage_gets_one_line(summarize, command, message):
    (line,) = summarize(*command.split(), status=2).err.splitlines()
    assert message in line
