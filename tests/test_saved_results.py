import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import reporter
from reporter.wording import Language
from tests.data import SAMPLES
from tests.output import page_text

FORMAT_1 = Path(__file__).with_name("format_1.json")


def holds(whole, part):
    """Whether all of `part` is in `whole`, which may have further fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], each) for key, each in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_result_of_format_1_opens_whole():
    """This file is never made again: a later format must still open it."""
    result = reporter.load(FORMAT_1)
    result.save("r.json", "r.html")
    assert holds(json.loads(Path("r.json").read_bytes()), json.loads(FORMAT_1.read_bytes()))
    assert result.verdict.text in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_a_released_result_renders_whole_in_every_format_and_in_japanese(task, command, pango):
    """These files were saved by 3a61cb1, and are never made again."""
    Path("old.json").write_bytes(gzip.decompress(FORMAT_1.with_name(f"released_{task}.json.gz").read_bytes()))
    saved, outputs = json.loads(Path("old.json").read_bytes()), ["html", "pdf", "docx", "xlsx", "csv", "md", "json"]
    theme = ["--theme", SAMPLES / "theme"]
    assert command("render", "old.json", *theme, *(f"-or.{kind}" for kind in outputs))[0] == 0
    assert holds(json.loads(Path("r.json").read_bytes()), saved)
    text = page_text.words(page_text.Page(Path("r.html").read_text("utf-8")).main)
    for said in (saved["verdict"], *saved["findings"], *saved["notices"], {"text": "True values actual"}):
        assert said["text"] in text
    japanese = Language("ja")
    templates = re.findall(r'"template": "([^"]*)"', json.dumps(saved, ensure_ascii=False))
    untranslated = [each for each in templates if japanese(each) == each and re.search("[a-z]{3} [a-z]{3}", each)]
    assert untranslated == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"format": 99}', "Upgrade"),
        ('{"format": 1}', "not a result"),
        ("", "not a result"),
        ('{"options": ' + "[" * 5000 + "]" * 5000 + "}", "5,001 deep"),
    ],
    ids=["newer", "bare", "empty", "deep"],
)
def test_what_is_no_result_is_refused(content, words):
    Path("r.json").write_text(content)
    with pytest.raises(reporter.InputError, match=words):
        reporter.load("r.json")


@pytest.mark.parametrize(
    ("field", "edit", "words"),
    [
        ("models", lambda models: ["renamed", *models[1:]], "models"),
        ("models", lambda models: models[:-1], "models"),
        ("date", lambda _: "last week", "last week"),
        ("verdict", lambda verdict: verdict | {"leader": "nobody"}, "nobody"),
        ("pairs", lambda pairs: [pairs[0] | {"metric": "luck"}], "luck"),
    ],
)
def test_an_edit_is_named(field, edit, words):
    saved = json.loads(FORMAT_1.read_bytes())
    Path("r.json").write_text(json.dumps(saved | {field: edit(saved[field])}))
    with pytest.raises(reporter.InputError, match=words):
        reporter.load("r.json")


def test_any_edit_gives_a_report_or_a_refusal(command):
    chance, statuses = random.Random(0), Counter()
    for _ in range(40):
        part = saved = json.loads(FORMAT_1.read_bytes())
        while True:
            key = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (part[key] and isinstance(part[key], dict | list)) or chance.random() < 0.4:
                break
            part = part[key]
        part[key] = part[key][1:] if isinstance(part[key], list | str) else chance.choice([0, -1, None])
        Path("r.json").write_text(json.dumps(saved))
        statuses[command("render", "r.json", "-o", "r.html", "-o", "r.md")[0]] += 1
    assert set(statuses) == {0, 2}
