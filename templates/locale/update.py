"""Bring ja.po in line with the source, and compile it into ja.mo.

usage: python templates/locale/update.py      (needs Babel)

A saved result holds its sentences in English. When one is reworded or removed, its entry stays as an obsolete one (#~)
and is compiled all the same, so that old results keep their Japanese.
"""

import io
from datetime import UTC, datetime
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_dir

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SOURCES = {"reporter": [("**.py", "python")], "templates": [("**.html", "jinja2")]}
MARKS = ("_", "N_", "phrase")
DATE = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same messages give the same bytes
NEVER_SAVED = ("reporter/output/", "reporter/app/", "reporter/commands.py", "reporter/options.py", "templates/")


def extracted() -> Catalog:
    catalog = Catalog()
    for folder, methods in SOURCES.items():
        for file, _, message, *_ in extract_from_dir(ROOT / folder, methods, keywords=dict.fromkeys(MARKS)):
            catalog.add(message, locations=[(f"{folder}/{Path(file).as_posix()}", None)])
    return catalog


def updated(catalog: Catalog, template: Catalog) -> Catalog:
    retired = dict(catalog.obsolete)
    for message in (each for each in catalog if each.id and each.id not in template):
        if not all(file.startswith(NEVER_SAVED) for file, _ in message.locations):
            retired[message.id] = message
    for message in (each for each in template if each.id):
        known = catalog.get(message.id) or retired.pop(message.id, None)
        message.string = known.string if known else ""
    template.obsolete = retired
    return template


def compiled(catalog: Catalog) -> bytes:
    every, content = Catalog("ja", creation_date=DATE, revision_date=DATE), io.BytesIO()
    for message in (*catalog, *catalog.obsolete.values()):
        if message.id:
            every.add(message.id, message.string)
    mofile.write_mo(content, every)
    return content.getvalue()


def read() -> Catalog:
    with (HERE / "ja.po").open("rb") as file:
        return pofile.read_po(file)


def write(catalog: Catalog) -> None:
    header, entries = (HERE / "ja.po").read_bytes().partition(b"\n\n")[0], io.BytesIO()
    pofile.write_po(entries, catalog, width=0, omit_header=True, include_lineno=False)
    (HERE / "ja.po").write_bytes(header + b"\n\n" + entries.getvalue().rstrip() + b"\n")
    (HERE / "ja.mo").write_bytes(compiled(catalog))


if __name__ == "__main__":
    write(catalog := updated(read(), extracted()))
    print(f"{sum(not each.string for each in catalog)} messages lack their Japanese.")
