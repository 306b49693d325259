import gettext
import io
import re

from babel.messages import Catalog

from reporter.wording import Language, enumeration, phrase
from templates.locale import update


def messages(catalog):
    return {each.id: each.string for each in catalog if each.id}


def test_japanese_has_every_message_and_is_compiled():
    """`python templates/locale/update.py` mends all but a missing translation."""
    catalog = update.read()
    assert {source for source, text in messages(catalog).items() if text} == set(messages(update.extracted()))
    for source, text in (messages(catalog) | messages(catalog.obsolete.values())).items():
        assert Language("ja")(source) == text


def test_a_translation_keeps_its_slots():
    for source, text in messages(update.read()).items():
        assert set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", source)), source


def test_a_sentence_that_results_hold_outlives_its_rewording():
    before, after = Catalog(), Catalog()
    before.add("old verdict", "古い判定", [("reporter/inference/verdict.py", None)])
    before.add("old caption", "古い説明", [("reporter/output/view.py", None)])
    after.add("new verdict")
    japanese = gettext.GNUTranslations(io.BytesIO(update.compiled(update.updated(before, after))))
    assert [japanese.gettext(each) for each in ("old verdict", "old caption")] == ["古い判定", "old caption"]


def test_a_users_text_is_neither_translated_nor_filled_in():
    assert Language("ja")("Show {model}", model="Accuracy {model}") == "Accuracy {model} を表示"


def test_a_long_enumeration_is_cut():
    assert Language("en").tell(enumeration([*"abcde", phrase("1 row")])) == "a, b, c and 3 more"
