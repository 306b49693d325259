"""The part that people fill in."""

from reporter.output.document import Block, Section, Signatures, Text, section
from reporter.output.view import View


def sign_off(view: View) -> Section:
    _ = view._
    statement = _(
        "The undersigned have read this report. The command “reporter verify” checks it against the files listed "
        "under Input."
    )
    blocks: list[Block] = [
        Text(statement),
        Signatures([_("Name"), _("Date"), _("Signature")], [_("Prepared by"), _("Reviewed by"), _("Approved by")]),
    ]
    return section("sign-off", _("Sign-off"), blocks)
