"""What was read, and with which options."""

import shlex
from collections.abc import Mapping
from typing import Any

from reporter.options import flag
from reporter.output.document import Block, Points, Section, Terms, section
from reporter.output.view import View, input_facts, input_name


def account(view: View) -> Section:
    _, result = view._, view.result
    blocks: list[Block] = [Terms(input_facts(each, _), input_name(each)) for each in result.inputs]
    run = [(_("Version"), f"reporter {result.version}"), (_("Options"), _typed(result.options) or _("none"))]
    notices = [each.text for each in view.further_findings + result.notices if each.text not in view.page_one_notices()]
    return section(_("Input"), [*blocks, Terms(run, _("This run")), Points(_("Notices"), notices)])


def _typed(options: Mapping[str, Any]) -> str:
    return "  ".join(
        flag(name) if each is True else f"{flag(name)} {shlex.quote(str(each))}"
        for name, value in sorted(options.items())
        for each in (value if isinstance(value, list | tuple) else [value])
    )
