"""Arguments and flags that reach the readers and the encoders."""

import logging

import pytest

from centrosum import Summarizer
from centrosum.cli.main import main


def test_a_file_is_read_in_the_encoding_that_is_named(summarizers, tmp_path):
    path, text = tmp_path / "rows.csv", "The kettle was made in Łódź."
    path.write_bytes(f"product,review\nkettle,{text}\n".encode("cp1250"))
    summarizer, request = summarizers["extractive"], {"text_column": "review"}
    assert summarizer.summarize(path, encoding="cp1250", **request).text == text
    (misread,) = summarizer.summarize_groups(path, group_by="product", encoding="cp1252", **request)
    assert (misread.group, misread.text) == ("kettle", "The kettle was made in £ódŸ.")


def test_the_first_release_s_abbreviations_still_name_its_flags(minilm, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("title,body\nToo loud.,The lid sticks.\nSo hot.,It leaks.\n")
    assert (
        main(["summarize", str(tmp_path / "a.csv"), "--t=title", "--w", "2", "--enc", "minilm"])
        == 0
    )
    assert capsys.readouterr().out.strip() in ("Too loud.", "So hot.")


def test_a_program_is_told_before_a_stand_in_is_trained(tmp_path, monkeypatch, caplog):
    def interrupted(name, state):
        assert "building the encoder 'skip-thought'" in caplog.text
        raise KeyboardInterrupt

    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path))
    monkeypatch.setattr("centrosum.research.stand_ins.ensure_built", interrupted)
    with caplog.at_level(logging.WARNING, "centrosum"), pytest.raises(KeyboardInterrupt):
        Summarizer(encoder="skip-thought")
