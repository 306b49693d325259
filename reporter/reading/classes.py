"""Class names, and which spellings are the same class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from reporter.errors import InputError, quoted
from reporter.reading import names

_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},000")
_WEKA = re.compile(r"(\d+):(.+)")
TRUE = {
    "1",
    "yes",
    "y",
    "t",
    "positive",
    "pos",
    "+",
    "ja",
    "oui",
    "si",
    "sí",
    "sim",
    "はい",
    "是",
    "예",
    "да",
    "あり",
    "有",
    "陽性",
}
FALSE = {
    "0",
    "-1",
    "no",
    "n",
    "f",
    "negative",
    "neg",
    "nein",
    "non",
    "não",
    "いいえ",
    "否",
    "아니오",
    "нет",
    "なし",
    "無",
    "陰性",
}
_EVENTS = {
    "yes",
    "bad",
    "default",
    "defaulted",
    "fraud",
    "fraudulent",
    "churn",
    "churned",
    "spam",
    "malignant",
    "event",
}
_UNEVENTFUL = {
    *("normal", "healthy", "benign", "control", "negative", "none", "ok", "good", "legit", "legitimate", "ham"),
    *("creditworthy", "compliant", "performing", "paid", "safe", "valid", "正常"),
}


def spelling(text: str) -> str:
    """Without differences that never make another class: padding, split accents, 1.0 for 1."""
    text = unicodedata.normalize("NFC", text).strip()
    return re.sub(r"^\+?(-?\d+)[.,]0*$", r"\1", text) if not _THOUSANDS.fullmatch(text) else text


def exact(text: str) -> str:
    text = spelling(text)
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def loose(text: str) -> str:
    text = "1" if text == "1,000" else exact(names.folded(text).rstrip(".") or text)  # with a decimal comma
    return f"{float(text):.15g}" if _NUMBER.fullmatch(text) and len(text) < 16 else text


def label_key(text: str) -> str:
    """Also without the number in Weka's `1:yes`."""
    return loose(weka[2] if (weka := _WEKA.fullmatch(text.strip())) else text)


def _mangled(text: str) -> str:
    """As R, SAS or Alteryx may have written a class into a column's name."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", "", names.folded(text)))


def is_missing(text: str) -> bool:
    return names.folded(text) in names.MISSING


def in_order(texts: Iterable[str]) -> list[str]:
    texts = list(texts)
    if all(_NUMBER.fullmatch(exact(text)) for text in texts):
        return sorted(texts, key=lambda text: (float(exact(text)), text))
    return sorted(texts)


def weka_index(text: str) -> int | None:
    return int(weka[1]) if (weka := _WEKA.fullmatch(text)) else None


class Classes:
    """The classes in sorted order. `code` finds one by its exact spelling, else by a looser one that is its alone."""

    def __init__(self, class_names: Iterable[str], renamed: Mapping[str, str]) -> None:
        self.names, self.renamed = in_order(class_names), renamed
        self._ways: list[tuple[Callable[[str], str], dict[str, int]]] = []
        for key, own_key in ((exact, exact), (loose, loose), (label_key, loose), (_mangled, _mangled)):
            keys = [own_key(name) for name in self.names]
            uses = Counter(keys)
            self._ways.append((key, {each: code for code, each in enumerate(keys) if uses[each] == 1 and each}))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def are_two(self) -> bool:
        """At most two, if NA and its like turn out to be missing values, and `A` another spelling of `a`."""
        return 0 < len({loose(name) for name in self.names if not is_missing(name)}) <= 2

    def code(self, text: str, in_column_name: bool = False, rename: bool = True) -> int | None:
        if rename:
            text = self.renamed.get(loose(text), text)
        for key, codes in self._ways if in_column_name else self._ways[:-1]:
            if (code := codes.get(key(text))) is not None:
                return code
        return None

    def including(self, more: Iterable[str]) -> "Classes":
        new = {loose(text): spelling(text) for text in more if self.code(text) is None}
        return Classes([*self.names, *(self.renamed.get(key, text) for key, text in new.items())], self.renamed)


def renamings(entries: Sequence[str], actuals: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
    """`--map-class` for the predictions, and the part of it that applies to the actuals too."""
    known, renamed = {loose(text) for text in actuals}, {}
    for entry in entries:
        splits = [
            (entry[:at], entry[at + 1 :]) for at, sign in enumerate(entry) if sign == "=" and 0 < at < len(entry) - 1
        ]
        if not splits:
            raise InputError(f"--map-class {quoted(entry)} is not of the form FROM=TO, such as 1=Yes.")
        old, new = max(splits, key=lambda split: sum(loose(side) in known for side in split))
        renamed[loose(old)] = new.strip()
    # In 0=1 and 1=2, the 1 among the actuals is a destination and stays.
    destinations = {loose(new) for new in renamed.values()}
    return renamed, {old: new for old, new in renamed.items() if old in known and old not in destinations}


def spellings_of(counts: Mapping[str, int], renamed: Mapping[str, str]) -> dict[str, str]:
    """Each text among the actuals as its class's name, before any doubt about letter case or NA is settled."""
    texts = [text for text in counts if text]
    forms = [form for text in texts if (form := _WEKA.fullmatch(text))]
    is_weka = len({form[1] for form in forms}) == len({form[2] for form in forms}) == len(forms)
    # Another tool's file may hold the same classes without Weka's numbers.
    is_weka &= {loose(text) for text in texts if not (_WEKA.fullmatch(text) or is_missing(text))} <= {
        loose(form[2]) for form in forms
    }
    named = {text: spelling(_WEKA.sub(r"\2", text) if is_weka else text) for text in texts}
    named = {text: renamed.get(loose(name), name) for text, name in named.items()}
    # Booleans read the same from a data frame as from its CSV.
    named = {text: name.title() if name.lower() in ("true", "false") else name for text, name in named.items()}
    return merged_spellings(named, counts, exact)


def merged_spellings(named: Mapping[str, str], counts: Mapping[str, int], key: Callable[[str], str]) -> dict[str, str]:
    """Names with the same key all become the commonest of them."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text, name in sorted(named.items()):
        uses[key(name)][name] += counts[text]
    return {text: uses[key(name)].most_common(1)[0][0] for text, name in named.items()}


def settled(named: Mapping[str, str], counts: Mapping[str, int], predicted: Collection[str]) -> dict[str, str]:
    """NA stays a class, and `a` stays apart from `A`, only where the models' `predicted` classes say so too."""
    told = {exact(text) for text in predicted}
    named = {text: name for text, name in named.items() if not is_missing(name) or exact(name) in told}
    alike = Counter(loose(name) for name in set(named.values()) if exact(name) in told)
    yes_or_no = {"yes", "no"}
    return merged_spellings(
        named,
        counts,
        lambda name: exact(name) if alike[loose(name)] > 1 and loose(name) not in yes_or_no else loose(name),
    )


def true_class(classes: Sequence[str]) -> int | None:
    """The place of the 1, true or yes among two classes of that kind."""
    pairs = enumerate(zip(classes, classes[::-1], strict=True) if len(classes) == 2 else ())
    return next((code for code, (one, other) in pairs if loose(one) in TRUE and loose(other) in FALSE), None)


def event_class(classes: Sequence[str]) -> int | None:
    """The place of the event among two classes: `fraud`, or `defect` beside `no_defect` or `normal`."""
    first, second = map(_mangled, classes)
    for code, (one, other) in enumerate([(first, second), (second, first)]):
        if re.fullmatch(f"(not?|non|un|in|ab|without){re.escape(one)}", other):
            return 1 - code if one in _UNEVENTFUL else code
    ranks = [_eventfulness(name) for name in classes]
    return None if ranks[0] == ranks[1] else ranks.index(max(ranks))


def _eventfulness(name: str) -> int:
    is_negated = names.words(name)[:1] in (("no",), ("not",), ("non",))
    return 1 if _mangled(name) in _EVENTS else -1 if is_negated or _mangled(name) in _UNEVENTFUL else 0


def opposite(name: str) -> str | None:
    pairs = [("0", "1"), ("False", "True"), ("No", "Yes"), ("no", "yes"), ("NO", "YES"), ("N", "Y"), ("1", "-1")]
    return next((pair[1 - pair.index(name)] for pair in pairs if name in pair), None)
