"""The part that people fill in."""

from reporter.output.document import Block, Decision, Section, Signatures, Terms, Text, section
from reporter.output.view import View


def sign_off(view: View) -> Section:
    _ = view._
    statement = _(
        "The undersigned have read this report. The command “reporter verify” checks its PDF, HTML or JSON against "
        "the input files."
    )
    blocks: list[Block] = [
        Terms(view.result.fields),
        Decision(_("Decision"), [_("Approved"), _("Approved with conditions"), _("Not approved")], _("Conditions")),
        Signatures([_("Name"), _("Date"), _("Signature")], [_("Prepared by"), _("Reviewed by"), _("Approved by")]),
        Text(statement, is_aside=True),
    ]
    return section(_("Sign-off"), blocks)
