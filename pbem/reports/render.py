"""Turns a letter into the parts of a mail."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jinja2 import TemplateRuntimeError

from engine.events import Event
from engine.serialization import to_json
from engine.view import View
from pbem.mail.compose import Attachment, Rendered, Trim
from pbem.maps import choosing_pictures
from pbem.maps.choosing_pictures import Coverage, Room
from pbem.maps.painter import Painter, Shown
from pbem.reports import letters
from pbem.reports.layout import Layout, ReplyLinks
from pbem.reports.page import Banner, Block, Page, Picture, joined
from pbem.reports.wording import Wording

MOST_BYTES = 400_000
MOST_BYTES_WITH_MAP = 1_600_000
"""The most that a report may weigh as mailed, without pad or archive. Pictures shrink to fit."""


@dataclass(frozen=True)
class _Part:
    """One body of a letter, worded and drawn."""

    blocks: list[Block]
    inline: tuple[Attachment, ...]
    attachments: tuple[Attachment, ...]


class Renderer:
    """Renders letters. A file in `template_dirs` replaces the built-in template of its name."""

    def __init__(self, painter: Painter, template_dirs: Sequence[Path] = ()) -> None:
        self._painter = painter
        self._wording = Wording(template_dirs)
        self._layout = Layout(template_dirs)

    def render(self, letter: letters.Letter, trim: Trim = Trim.WHOLE) -> Rendered:
        """Word and draw a letter. Raises jinja2.TemplateError if a host's template is faulty."""
        parts = [self._part(each, trim) for each in letter.parts]
        return self._mail(letter, _joined(parts) if letter.more else parts[0], trim)

    def _part(self, letter: letters.Letter, trim: Trim) -> _Part:
        body = letter.body
        attachments = () if trim else self._attachments(body)
        if not isinstance(body, letters.Report):
            return self._drawn(letter, _coverage(body), attachments, trim)
        most = MOST_BYTES_WITH_MAP if body.whole_map else MOST_BYTES
        briefing = body.briefing
        for chosen in choosing_pictures.shrinking(briefing.view, briefing.events, _room(body)):
            part = self._drawn(letter, chosen, attachments, trim)
            if _as_mailed(self._mail(letter, part, trim)) <= most:
                break
        return part

    def _drawn(
        self,
        letter: letters.Letter,
        chosen: Coverage | None,
        attachments: tuple[Attachment, ...],
        trim: Trim,
    ) -> _Part:
        numbered = enumerate(chosen.close_ups if chosen else (), 1)
        close_ups = {f"close-up-{number}.png": each for number, each in numbered}
        blocks = self._wording.page(letter, close_ups=close_ups, coverage=chosen).blocks
        if trim is Trim.TEXT_ALONE:
            blocks = [block for block in blocks if not isinstance(block, Picture)]
        names = [block.filename for block in blocks if isinstance(block, Picture)]
        inline = tuple(
            Attachment(name, "image/png", self._picture(letter.body, close_ups.get(name, chosen)))
            for name in names
        )
        return _Part(blocks, inline, attachments)

    def _mail(self, letter: letters.Letter, part: _Part, trim: Trim) -> Rendered:
        page, subject = Page(), self._wording.subject(letter)
        page.blocks = self._noting_trim(part.blocks, trim) if trim else part.blocks
        return Rendered(
            subject=subject,
            text=self._layout.text(page),
            html=self._layout.html(page, ReplyLinks(letter.reply_to, subject)),
            inline=part.inline,
            attachments=part.attachments,
        )

    def _noting_trim(self, blocks: list[Block], trim: Trim) -> list[Block]:
        """Say near the top what the mail lacks."""
        note = self._wording.fill("parts/trimmed.j2", None, text_alone=trim is Trim.TEXT_ALONE)
        top = sum(isinstance(block, Banner) for block in blocks[:1])
        return [*blocks[:top], *note.blocks, *blocks[top:]]

    def _picture(self, body: letters.Body, shown: Shown | None) -> bytes:
        match body:
            case letters.Report(briefing=briefing):
                return self._painter.action(briefing.view, briefing.events, shown)
            case letters.Bulletin(view=view, events=events):
                return self._painter.action(view, events, shown)
            case letters.CheckResult(dry_run=dry_run):
                return self._painter.plan(dry_run, shown)
            case letters.MapReply(view=view, threats=threats) if threats and shown:
                return self._painter.threats(view, threats, shown)
            case letters.MapReply(view=view, cover=cover) if cover and shown:
                return self._painter.cover(view, cover, shown)
            case letters.MapReply(view=view, hex=centre):
                if centre is None:
                    return self._painter.action(view, (), shown)
                return self._painter.around(view, centre)
            case letters.ReachReply(reach=reach):
                return self._painter.reach(reach, shown)
        raise TemplateRuntimeError(f"A letter of the kind {body.kind} has no picture to show.")

    def _attachments(self, body: letters.Body) -> tuple[Attachment, ...]:
        match body:
            case letters.Notice(files=files):
                return tuple(Attachment(f.name, f.mime_type, f.text.encode()) for f in files)
            case letters.Report(briefing=briefing):
                data = Attachment("view.json", "application/json", to_json(briefing).encode())
                if body.whole_map:
                    return (self._whole_map(briefing.view, briefing.events), data)
                return (data,)
            case letters.Bulletin(view=view, events=events):
                return (self._whole_map(view, events),)
            case letters.MapReply(hex=None, threats=None, cover=None):
                return (self._whole_map(body.view, ()),)
        return ()

    def _whole_map(self, view: View, events: Sequence[Event]) -> Attachment:
        return Attachment("map.png", "image/png", self._painter.whole(view, events))


def _joined(parts: Sequence[_Part]) -> _Part:
    """Several answers as one. Each picture's name begins with the number of its answer."""
    pages, inline = [], list[Attachment]()
    for number, part in enumerate(parts, 1):
        inline += (replace(each, filename=f"{number}-{each.filename}") for each in part.inline)
        pages.append(
            [
                replace(it, filename=f"{number}-{it.filename}") if isinstance(it, Picture) else it
                for it in part.blocks
            ]
        )
    files = {each.filename: each for part in parts for each in part.attachments}
    return _Part(joined(pages), tuple(inline), tuple(files.values()))


def _room(report: letters.Report) -> Room:
    """A turn's first report has the most room for pictures, and one that asks nothing the least."""
    if report.whole_map:
        return Room.AMPLE
    return Room.ONE_PICTURE if report.routine and not report.briefing.question else Room.ROUTINE


def _coverage(body: letters.Body) -> Coverage | None:
    match body:
        case letters.CheckResult(dry_run=dry_run):
            return choosing_pictures.of_plan(dry_run)
        case letters.ReachReply(reach=reach):
            return choosing_pictures.of_reach(reach)
        case letters.Bulletin(view=view, events=events):
            return choosing_pictures.of_bulletin(view, events)
        case letters.MapReply(view=view, threats=threats) if threats:
            return choosing_pictures.of_threats(view, threats)
        case letters.MapReply(view=view, cover=cover) if cover:
            return choosing_pictures.of_cover(view, cover)
        case letters.MapReply(view=view, hex=None):
            return choosing_pictures.of_area(view)
    return None


def _as_mailed(mail: Rendered) -> float:
    """Estimate a mail's size with headers and encoding, erring on the high side."""
    words = len(mail.text.encode()) + len(mail.html.encode())
    return 4000 + 1.08 * words + 1.37 * sum(len(f.data) for f in mail.inline + mail.attachments)
