import ast
import re
from pathlib import Path

from reporter.metrics import METRICS
from reporter.wording import Language, _catalogue, enumeration, phrase

ROOT = Path(__file__).parent.parent


def messages():
    found = [
        node.args[0].value
        for path in sorted(ROOT.glob("reporter/**/*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] in ("_", "phrase")
        and isinstance(node.args[0], ast.Constant)
    ]
    for path in sorted(ROOT.glob("templates/*.html")):
        found += re.findall(r'\b_\("([^"]*)"', path.read_text("utf-8"))
    return dict.fromkeys([*found, *(metric.undefined for metric in METRICS.values() if metric.undefined)])


def test_japanese_has_every_message_and_no_other():
    assert {source for source, text in _catalogue("ja").items() if text} == set(messages())


def test_a_translation_keeps_its_slots():
    for source, text in _catalogue("ja").items():
        assert set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", source)), source


def test_a_users_text_is_neither_translated_nor_filled_in():
    assert Language("ja")("Show {model}", model="Accuracy {model}") == "Accuracy {model} を表示"


def test_a_long_enumeration_is_cut():
    assert Language("en").tell(enumeration([*"abcde", phrase("1 row")])) == "a, b, c and 3 more"
