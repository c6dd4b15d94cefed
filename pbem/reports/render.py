"""Turns a letter into the parts of a mail."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import TemplateRuntimeError

from engine.serialization import to_json
from pbem.mail.compose import Attachment, Rendered, Trim
from pbem.maps import choosing_pictures
from pbem.maps.choosing_pictures import Coverage
from pbem.maps.painter import Painter, Shown
from pbem.reports import letters
from pbem.reports.layout import Layout, ReplyLinks
from pbem.reports.page import Banner, Page, Picture
from pbem.reports.wording import Wording

MOST_BYTES = 400_000
MOST_BYTES_WITH_MAP = 1_600_000
"""The most that a report may weigh as mailed, without pad or archive. Pictures shrink to fit."""


class Renderer:
    """Renders letters. A file in `template_dirs` replaces the built-in template of its name."""

    def __init__(self, painter: Painter, template_dirs: Sequence[Path] = ()) -> None:
        self._painter = painter
        self._wording = Wording(template_dirs)
        self._layout = Layout(template_dirs)

    def render(self, letter: letters.Letter, trim: Trim = Trim.WHOLE) -> Rendered:
        """Word and draw a letter. Raises jinja2.TemplateError if a host's template is faulty."""
        body = letter.body
        attachments = () if trim else self._attachments(body)
        if not isinstance(body, letters.Report):
            return self._render(letter, _coverage(body), attachments, trim)
        most = MOST_BYTES_WITH_MAP if body.whole_map else MOST_BYTES
        for chosen in choosing_pictures.shrinking(body.briefing.view, body.briefing.events):
            mail = self._render(letter, chosen, attachments, trim)
            if _as_mailed(mail) <= most:
                break
        return mail

    def _render(
        self,
        letter: letters.Letter,
        chosen: Coverage | None,
        attachments: tuple[Attachment, ...],
        trim: Trim,
    ) -> Rendered:
        numbered = enumerate(chosen.close_ups if chosen else (), 1)
        close_ups = {f"close-up-{number}.png": each for number, each in numbered}
        subject = self._wording.subject(letter)
        page = self._wording.page(letter, close_ups=close_ups, coverage=chosen)
        if trim:
            self._trim(page, trim is Trim.TEXT_ALONE)
        names = [block.filename for block in page.blocks if isinstance(block, Picture)]
        return Rendered(
            subject=subject,
            text=self._layout.text(page),
            html=self._layout.html(page, ReplyLinks(letter.reply_to, subject)),
            inline=tuple(
                Attachment(
                    name, "image/png", self._picture(letter.body, close_ups.get(name, chosen))
                )
                for name in names
            ),
            attachments=attachments,
        )

    def _trim(self, page: Page, text_alone: bool) -> None:
        """Say near the top what the mail lacks."""
        note = self._wording.fill("parts/trimmed.j2", None, text_alone=text_alone).blocks
        kept = [block for block in page.blocks if not (text_alone and isinstance(block, Picture))]
        top = sum(isinstance(block, Banner) for block in kept)
        page.blocks = [*kept[:top], *note, *kept[top:]]

    def _picture(self, body: letters.Body, shown: Shown | None) -> bytes:
        match body:
            case letters.Report(briefing=briefing):
                return self._painter.action(briefing.view, briefing.events, shown)
            case letters.Bulletin(view=view, events=events):
                return self._painter.whole(view, events)
            case letters.CheckResult(dry_run=dry_run):
                return self._painter.plan(dry_run, shown)
            case letters.MapReply(view=view, hex=centre):
                if centre is None:
                    return self._painter.whole(view, ())
                return self._painter.around(view, centre)
            case letters.ReachReply(reach=reach):
                return self._painter.reach(reach, shown)
        raise TemplateRuntimeError(f"A letter of the kind {body.kind} has no picture to show.")

    def _attachments(self, body: letters.Body) -> tuple[Attachment, ...]:
        if isinstance(body, letters.Notice):
            return tuple(Attachment(f.name, f.mime_type, f.text.encode()) for f in body.files)
        if not isinstance(body, letters.Report):
            return ()
        briefing = body.briefing
        data = Attachment("view.json", "application/json", to_json(briefing).encode())
        if not body.whole_map:
            return (data,)
        whole = self._painter.whole(briefing.view, briefing.events)
        return (Attachment("map.png", "image/png", whole), data)


def _coverage(body: letters.Body) -> Coverage | None:
    match body:
        case letters.CheckResult(dry_run=dry_run):
            return choosing_pictures.of_plan(dry_run)
        case letters.ReachReply(reach=reach):
            return choosing_pictures.of_reach(reach)
    return None


def _as_mailed(mail: Rendered) -> float:
    """Estimate a mail's size with headers and encoding, erring on the high side."""
    words = len(mail.text.encode()) + len(mail.html.encode())
    return 4000 + 1.08 * words + 1.37 * sum(len(f.data) for f in mail.inline + mail.attachments)
