"""Renders letters, and reads the two parts back as a player would."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

import lxml.html

from pbem.reports.render import Renderer
from tests.pbem.reports.samples import letter

GMAIL_CLIPS = 100_000


class Sketcher:
    """Stands in for the Painter where only the words matter: a picture is its method's name."""

    def __getattr__(self, name):
        return lambda *_: name.encode()


RENDERER = Renderer(Sketcher())


def render(body, **heading):
    return RENDERER.render(letter(body, **heading))


def tree(mail):
    return lxml.html.document_fromstring(mail.html)


def _flat(text):
    return " ".join(text.replace('"', "").split())


def text_words(mail):
    return _flat(mail.text)


def html_words(mail):
    body = tree(mail).body
    for cell in body.iter("td", "th", "br"):
        cell.tail = f" {cell.tail or ''}"
    return _flat(body.text_content())


def says(mail, words):
    """Whether both parts have these words. They must agree."""
    in_text, in_html = _flat(words) in text_words(mail), _flat(words) in html_words(mail)
    assert in_text == in_html, mail.text
    return in_text


def facts(mail):
    """Each part's words and numbers, in order, less what only stands for a picture or a link."""
    text, html = text_words(mail), html_words(mail)
    for image in tree(mail).iter("img"):
        text = text.replace(f"Picture, {image.get('src')[4:]}: {image.get('alt')}", "")
    html = re.sub(r"(Open these lines|Edit these orders) in a reply", "", html)
    return re.findall(r"\w+", text), re.findall(r"\w+", html)


def links(mail):
    """Each `mailto:` link as (address, subject, lines)."""
    found = []
    for href in tree(mail).xpath("//a/@href"):
        url = urlsplit(href)
        assert url.scheme == "mailto"
        query = parse_qs(url.query)
        found.append((unquote(url.path), query["subject"][0], query["body"][0].splitlines()))
    return found
