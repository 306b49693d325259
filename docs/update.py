"""Rewrite what follows from the declarations: the manual's option and metric tables, and the keywords of `compare`.

usage: python docs/update.py
"""

import re
from pathlib import Path

from reporter.metrics.declaration import METRICS, PARAMETERISED, metric_named
from reporter.options import DECLARED, GROUPS, described, flag
from reporter.wording import Language

ROOT = Path(__file__).resolve().parents[1]
FAMILIES = {
    "counts": "predicted classes",
    "ranks": "scores",
    "losses": "probabilities",
    "calibration": "binary probabilities",
    "errors": "numbers",
    "intervals": "prediction intervals",
}


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def option_tables() -> str:
    tables = {group: f"\n### {group}\n\n| option | meaning |\n|---|---|\n" for group in GROUPS}
    for name, spec in DECLARED.items():
        typed = f"{flag(name)} {spec.metadata['value']}".strip()
        tables[spec.metadata["group"]] += row(f"`{typed}`" + " *" * (spec.default == ()), described(name))
    return "".join(tables.values()) + "\n"


def metric_table() -> str:
    examples = [metric_named(f"{name}@{kind.example}") for name, kind in PARAMETERISED.items()]
    table, tell = "\n| key | from | formula | best |\n|---|---|---|---|\n", Language("en").tell
    for metric in sorted([*METRICS.values(), *examples], key=lambda each: list(FAMILIES).index(each.family)):
        best = {1: "high", -1: "low"}.get(metric.direction, f"{metric.best:g}")
        table += row(f"`{metric.key}`", FAMILIES[metric.family], tell(metric.formula), best)
    return table + "\n"


def keyword_type(name: str) -> str:
    default, metadata = DECLARED[name].default, DECLARED[name].metadata
    if "keyword" in metadata:
        return metadata["keyword"]
    if "choices" in metadata:
        return "Literal[" + ", ".join(f'"{each}"' for each in metadata["choices"]) + "]"
    if metadata.get("arrays") or metadata.get("path"):
        return "File" if metadata.get("path") else "Column"
    return "Several" if default == () else "bool" if default is False else metadata["kind"].__name__


def keywords() -> str:
    return "".join(f"    {name}: {keyword_type(name)} | None = None,\n" for name in DECLARED)


def updated() -> dict[Path, str]:
    """Each file, with the lines between the one that names this script and the one that says `End.` made anew."""
    parts = {"docs/usage.md": option_tables(), "docs/methods.md": metric_table(), "reporter/api.py": keywords()}
    files = {}
    for name, part in parts.items():
        before, after = re.split(
            r"(?<=docs/update\.py:)(?s:.*?)(?=^.{0,6} End\.)", (ROOT / name).read_text("utf-8"), flags=re.M
        )
        files[ROOT / name] = before + (" -->" if name.endswith(".md") else "") + "\n" + part + after
    return files


if __name__ == "__main__":
    for path, text in updated().items():
        path.write_text(text, "utf-8")
