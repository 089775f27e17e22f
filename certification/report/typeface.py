"""The one way that text enters a PDF: in a font that has it, and never as markup."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from certification.core.wording import cut

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"

# PDF viewers supply these themselves: embedding them would take many megabytes.
_EAST_ASIAN = {"shift_jis": "HeiseiKakuGo-W5", "gbk": "STSong-Light", "euc_kr": "HYGothic-Medium"}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")

Direction = Literal["L", "R"]


@cache
def load_fonts() -> frozenset[str]:
    """Registers our own fonts, and gives the characters that both have."""
    fonts = [TTFont(x, Path(__file__).parent / "fonts" / f"{x}.ttf") for x in (REGULAR, BOLD)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    codes = frozenset(fonts[0].face.charToGlyph).intersection(fonts[1].face.charToGlyph)
    return frozenset(x for x in map(chr, codes) if unicodedata.category(x)[0] != "C") | {"\n"}


@cache
def _font_for(character: str) -> str | None:
    """The name of a font that has it: empty if our own does, and None if no font does."""
    if character in load_fonts():
        return ""
    for encoding, font in _EAST_ASIAN.items():
        if character >= "\u2e80" and character.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(font))
            return font
    return None


def has_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


def direction_of(text: str) -> Direction:
    """That of most of its letters, since our own sentences may begin with a name in any script."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return "R" if kinds["R"] + kinds["AL"] > kinds["L"] else "L"


def as_drawn(text: str, direction: Direction = "L") -> str:
    """Each line's characters from left to right. Lines must not be wrapped after this."""
    if not has_right_to_left(text):
        return text
    from arabic_reshaper import reshape
    from bidi import get_display

    lines = text.encode(errors="replace").decode().split("\n")
    ordered = "\n".join(get_display(reshape(line), base_dir=direction) for line in lines)
    return _DIRECTION_MARKS.sub("", ordered)


def _runs(text: str) -> list[tuple[str, str]]:
    """A character that no font has is named, where it would otherwise be an empty box."""
    if text.isascii() and text.isprintable():
        return [("", text)]
    return [
        (font or "", "".join(x if font is not None else f"[U+{ord(x):04X}]" for x in run))
        for font, run in groupby(text, _font_for)
    ]


def markup(text: str) -> str:
    parts = (
        f'<font name="{font}">{escape(run)}</font>' if font else escape(run)
        for font, run in _runs(text)
    )
    return "".join(parts).replace("\n", "<br/>")


def label(text: str, most: int = 28) -> str:
    """For a chart, which has only our own font and one line."""
    short = cut(text, most)
    return "".join(x if x in load_fonts() else "?" for x in as_drawn(short, direction_of(short)))


@lru_cache(maxsize=2**14)
def width_of(text: str, bold: bool, size: float) -> float:
    own = BOLD if bold else REGULAR
    runs = _runs(as_drawn(text))
    return sum(pdfmetrics.stringWidth(run, font or own, size) for font, run in runs)


def wrapped(paragraph: str, width: float, bold: bool, size: float) -> list[str]:
    """Its lines, in the order of reading. A word is broken only if no line can hold it."""
    lines: list[str] = []
    for word in filter(None, paragraph.split(" ")):
        if lines and width_of(f"{lines[-1]} {word}", bold, size) <= width:
            lines[-1] += f" {word}"
        else:
            lines += _broken(word, width, bold, size)
    return lines or [""]


def _broken(word: str, width: float, bold: bool, size: float) -> list[str]:
    if width_of(word, bold, size) <= width:
        return [word]
    pieces = [word[0]]
    for character in word[1:]:
        if width_of(pieces[-1] + character, bold, size) <= width:
            pieces[-1] += character
        else:
            pieces.append(character)
    return pieces
