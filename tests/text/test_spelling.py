import subprocess
import sys

import pytest

from centrosum.text.spelling import unstretched, unwrapped


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        ("the com-\nmittee is  well-\nknown", "the committee is well-known"),
        ("Recom-\r\n  mendations pre-\nand post-war", "Recommendations pre- and post-war"),
        ("房间很\n干净", "房间很干净"),
    ],
)
def test_wrapped_words_are_made_whole(wrapped, whole):
    assert unwrapped(wrapped) == whole


def test_stretched_words_get_their_usual_spelling():
    typed = "Waaaay toooo loooong, reallly, but I loooove the dresss"
    assert unstretched(typed) == "Way too long, really, but I love the dress"


def test_ordinary_text_loads_no_word_list():
    code = "import sys; from centrosum.text.spelling import unstretched, unwrapped;"
    code += r"unstretched(unwrapped('Sooo well-made,\nand cheap')); print(*sys.modules)"
    assert "spellchecker" not in subprocess.check_output([sys.executable, "-c", code], text=True)
