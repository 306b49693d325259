"""Reports on ordinary but hard shapes of data, to look at after a change to the drawing.

usage: python -m benchmarks.gallery FOLDER [SHAPE...] [--pictures]

Each shape is written as HTML, PDF and Word. --pictures adds a PNG of every page, and needs Playwright, Chromium,
LibreOffice and MuPDF. The data is simulated.
"""

import argparse
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import reporter

MONTHS = pd.period_range("2022-01", periods=36, freq="M").astype(str)
GRADES = ["AAA", "AA", "A", "BBB", "BB", "B", "CCC"]
AGES = ["<=25", "26-35", "36-50", "51-65", ">65"]
INQUIRIES = [f"問い合わせ：{topic}について" for topic in ("請求", "解約", "配送", "返品", "故障", "契約内容の変更")]


def scores(rows, names, offset=-1.5, spread=1.3):
    """Outcomes, and each model's log-odds, the later models' noisier."""
    random = np.random.default_rng(0)
    signal = offset + spread * random.normal(size=rows)
    logits = {name: signal + random.normal(0, 0.3 + 0.7 * n / len(names), rows) for n, name in enumerate(names)}
    return (random.random(rows) < expit(signal)).astype(int), logits


def binary(rows, names, **shape):
    actual, logits = scores(rows, names, **shape)
    return pd.DataFrame({"actual": actual} | {f"{name}_prob": expit(each).round(7) for name, each in logits.items()})


def classified(names, rows, models, **options):
    random, size = np.random.default_rng(0), len(names)
    actual = random.choice(size, rows, p=softmax(np.linspace(0, -1.2, size)))
    skill = np.where(np.arange(size) == size - 2, 0.3, 3.5)  # a small class that is nearly always mistaken
    logits = [np.diag(skill)[actual] + random.normal(0, 1 + n / 4, (rows, size)) for n in range(len(models))]
    labels = np.array(names)
    frames = {
        m: pd.DataFrame(softmax(each, 1), columns=labels.astype(str)) for m, each in zip(models, logits, strict=True)
    }
    return reporter.compare(frames, actual=labels[actual], task="multiclass", **options)


def claims(rows=20_000):
    random = np.random.default_rng(0)
    risk = np.exp(0.6 * random.normal(size=rows))
    actual = (random.random(rows) < 0.06 * risk) * np.exp(random.normal(9, 1.7, rows))
    noise = {"glm": 0.45, "boosted": 0.25, "tariff": 0.7}
    models = {name: 2100 * risk * np.exp(random.normal(-sd * sd / 2, sd, rows)) for name, sd in noise.items()}
    return reporter.compare(models, actual=actual.round(2), champion="tariff")


def scorecards():
    actual, logits = scores(5000, ["current", "rebuilt"][::-1], offset=-2.8)
    points = {name: (540 - 28.85 * each).round() for name, each in logits.items()}
    cuts = {"current": 590, "rebuilt": 585}
    return reporter.compare(
        points, actual=np.where(actual, "bad", "good"), positive="bad", score_for="good", threshold=cuts
    )


def months():
    table = binary(36 * 300, ["new", "old"]).assign(month=MONTHS.repeat(300))
    is_broken = table.month == "2024-08"
    table.loc[is_broken, "new_prob"] = table.new_prob[is_broken].to_numpy()[::-1]
    return reporter.compare(table, time="month", champion="old")


def segments(**options):
    table, random = binary(12_000, ["new", "old", "vendor"]), np.random.default_rng(1)
    table["grade"] = random.choice([*GRADES, None], len(table))
    table["age"] = random.choice(AGES, len(table))
    table["branch"] = [
        f"branch {n}" for n in np.where(np.arange(len(table)) < 110, 70, random.integers(0, 70, len(table)))
    ]
    table.loc[:109, "new_prob"] = 1 - table.new_prob[:110]
    return reporter.compare(table, segment=["grade", "age", "branch"], champion="old", **options)


def weighted():
    table = binary(3000, "abcd").assign(actual=lambda t: np.where(t.actual, "bad", "good"))
    table["exposure"] = np.random.default_rng(2).lognormal(11, 1, len(table))
    record = {"Review": "MRM-2027-014", "Owner": "Retail credit risk"}
    return reporter.compare(table, weight="exposure", positive="bad", threshold=0.275, field=record)


def named(names, rows=1500, **options):
    actual, logits = scores(rows, names)
    return reporter.compare({name: expit(each) for name, each in logits.items()}, actual=actual, **options)


SHAPES = {
    "claims": claims,
    "few-claims": lambda: claims(900),
    "rare-events": lambda: reporter.compare(binary(200_000, ["forest", "logistic", "rules"], offset=-6.6, spread=0.7)),
    "scorecards": scorecards,
    "long-names": lambda: named(
        [f"xgboost_customer_churn_depth{depth}_lr0{rate}_2024Q4_final" for depth in (4, 6, 8) for rate in range(1, 6)]
    ),
    "japanese-classes": lambda: classified(INQUIRIES, 2000, ["現行モデル", "新モデル"], lang="ja"),
    "30-classes": lambda: classified(list(range(30)), 2000, ["cnn", "vit"]),
    "months": months,
    "segments": segments,
    "weighted": weighted,
    "scripts": lambda: named(["מודל חדש", "نموذج", "แบบจำลอง", "नया मॉडल", "模型甲", "새 모델"]),
}


def take_pictures(folder, names):
    from playwright.sync_api import sync_playwright

    word = [folder / f"{name}.docx" for name in names]
    subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder / "word", *word], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in names:
            for kind, pdf in (("pdf", folder / f"{name}.pdf"), ("word", folder / "word" / f"{name}.pdf")):
                subprocess.run(
                    ["mutool", "draw", "-q", "-r", "80", "-o", folder / f"{name}-{kind}-%02d.png", pdf], check=True
                )
            for width in (1366, 390):
                page = browser.new_page(viewport={"width": width, "height": 768})
                page.goto((folder / f"{name}.html").absolute().as_uri())
                page.screenshot(path=folder / f"{name}-{width}.png", full_page=True)
                page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("shapes", nargs="*", help=", ".join(SHAPES))
    parser.add_argument("--pictures", action="store_true")
    given = parser.parse_args()
    for name in given.shapes or SHAPES:
        SHAPES[name]().save(*(given.folder / f"{name}.{kind}" for kind in ("html", "pdf", "docx")))
    if given.pictures:
        take_pictures(given.folder, given.shapes or list(SHAPES))


if __name__ == "__main__":
    main()
