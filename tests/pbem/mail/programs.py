"""Replies as the common mail programs wrap them. These are model-written imitations."""

import re
import textwrap
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from html import escape

from pbem.demo.correspondent import plain_text
from pbem.mail.compose import wire_bytes


@dataclass(frozen=True)
class Language:
    date: str
    wrote: str
    fields: str
    months: str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"

    def when(self, time):
        month = self.months.split()[time.month - 1]
        return time.strftime(self.date.format(day=time.day, month=month, hour=time.hour % 12 or 12))


_MONTHS = "January February March April May June July August September October November December"
_FIELDS = "From|Sent|To|Subject"
LANGUAGES = {
    "American": Language(
        "{month} {day}, %Y, at {hour}:%M\u202f%p", "On {date}, {who} wrote:", _FIELDS
    ),
    "British": Language("%d {month} %Y %H:%M", "On {date}, {who} wrote:", _FIELDS, _MONTHS),
    "no preposition": Language("{month} {day}, %Y {hour}:%M %p", "{date} {who}", _FIELDS, _MONTHS),
    "German": Language("%d.%m.%Y um %H:%M", "Am {date} schrieb {who}:", "Von|Gesendet|An|Betreff"),
    "French": Language(
        "{day} {month} %Y à %H:%M",
        "Le {date}, {who} a écrit\u00a0:",
        "De\u00a0|Envoyé\u00a0|À\u00a0|Objet\u00a0",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    ),
    "Finnish": Language(
        "{day}.%m.%Y kello %H.%M",
        "{who} kirjoitti {date}:",
        "Lähettäjä|Lähetetty|Vastaanottaja|Aihe",
    ),
    "Dutch": Language(
        "%d-%m-%y %H:%M",
        "Op {date} heeft {who} het volgende geschreven:",
        "Van|Verzonden|Aan|Onderwerp",
    ),
    "Russian": Language("%d.%m.%Y, в %H:%M", "{date}, {who} написал:", "От|Отправлено|Кому|Тема"),
    "Japanese": Language(
        "%Y年%m月%d日 %H:%M", "{date}、{who}のメール:", "差出人|送信日時|宛先|件名"
    ),
    "Turkish": Language(
        "{day} {month} %Y %H:%M",
        "{who}, {date} tarihinde şunu yazd\u0131:",
        "Kimden|Tarih|Kime|Konu",
    ),
}


@dataclass
class Reply:
    """A player's words in reply to one of the referee's mails."""

    to: EmailMessage
    words: str
    language: Language = LANGUAGES["American"]
    time: datetime = datetime(2027, 3, 3, 18, 15, tzinfo=UTC)
    """When the referee's mail was sent."""

    def apple_mail(self):
        return self._mail(
            f"{self.words}\n\n{_marked(self._attribution() + _GAP + self._text())}", self._apple()
        )

    def iphone(self):
        return self._mail(None, self._apple("<div>Sent from my iPhone</div>"))

    def gmail(self):
        heading = textwrap.fill(self._attribution(), 76)
        html = (
            f'<div dir="ltr">{self._lines("div")}</div><br><div class="gmail_quote">'
            f'<div class="gmail_attr">{escape(self._attribution())}<br></div>'
            f'<blockquote class="gmail_quote">{self._html()}</blockquote></div>'
        )
        return self._mail(f"{self.words}\n\n{heading}\n\n{_marked(self._text(70))}", html)

    def outlook(self):
        fields = "<br>".join(f"<b>{label}:</b> {escape(value)}" for label, value in self._fields())
        html = (
            f"<div class=WordSection1>{self._lines('p')}<p>&nbsp;</p>"
            f'<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p>{fields}</p></div>'
            f"<p>&nbsp;</p>{self._html()}</div>"
        )
        return self._mail(self._outlook_text(self.words.replace("\n", _GAP), ""), html)

    def outlook_web(self):
        fields = "<br>".join(f"<b>{label}:</b> {escape(value)}" for label, value in self._fields())
        html = f'{self._lines("div")}<hr><div id="divRplyFwdMsg">{fields}</div>{self._html()}'
        return self._mail(self._outlook_text(self.words, "_" * 32), html)

    def outlook_plain(self):
        return self._mail(self._outlook_text(self.words, "-----Original Message-----"), None)

    def thunderbird(self):
        heading = " \n".join(textwrap.wrap(self._attribution(address=False), 72))
        text = f"{self.words}\n\n{heading}\n{_marked(self._text())}"
        return self._mail(text, None, format="flowed")

    def unmarked(self):
        heading = textwrap.fill(self._attribution(), 72, break_long_words=False)
        return self._mail(f"{self.words}\n{heading}\n\n{self._text(60)}", None)

    def _apple(self, signature=""):
        heading = f"<div>{escape(self._attribution())}</div><br>"
        quote = f'<blockquote type="cite">{heading}{self._html()}</blockquote>'
        return f"<html><body>{self._lines('div')}<br>{signature}{quote}</body></html>"

    def _outlook_text(self, words, rule):
        fields = (textwrap.fill(f"{label}: {value}", 76) for label, value in self._fields())
        return "\n".join((words, "", rule, *fields, "", self._text()))

    def _who(self, address=True):
        (sender,) = self.to["From"].addresses
        return f"{sender.display_name} <{sender.addr_spec}>" if address else sender.display_name

    def _attribution(self, address=True):
        return self.language.wrote.format(
            date=self.language.when(self.time), who=self._who(address)
        )

    def _fields(self):
        values = (self._who(), self.language.when(self.time), self.to["To"], self.to["Subject"])
        return zip(self.language.fields.split("|"), map(str, values), strict=True)

    def _lines(self, tag):
        return "".join(
            f"<{tag}>{escape(line) or '<br>'}</{tag}>" for line in self.words.split("\n")
        )

    def _text(self, width=998):
        return "\n".join(textwrap.fill(line, width) for line in plain_text(self.to).split("\n"))

    def _html(self):
        page = self.to.get_body(("html",)).get_content()
        return re.search(r"(?s)<body[^>]*>(.*)</body>", page)[1]

    def _mail(self, text, html, **params):
        mail, parent = EmailMessage(), self.to["Message-ID"]
        mail["From"], mail["To"] = f"Anna Berg <{self.to['To']}>", self.to["Reply-To"]
        mail["Subject"] = f"Re: {self.to['Subject']}"
        mail["Date"] = format_datetime(datetime.now(UTC))
        mail["Message-ID"] = make_msgid(domain="example.org")
        mail["In-Reply-To"], mail["References"] = parent, f"{self.to['References']} {parent}"
        if text is not None:
            mail.set_content(text, cte="quoted-printable", params=params)
        if html is not None:
            mail.add_alternative(html, subtype="html", cte="quoted-printable")
        return wire_bytes(mail)


_GAP = "\n\n"
PROGRAMS = (
    *(Reply.apple_mail, Reply.iphone, Reply.gmail, Reply.outlook, Reply.thunderbird),
    *(Reply.outlook_web, Reply.outlook_plain, Reply.unmarked),
)


def _marked(text):
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
