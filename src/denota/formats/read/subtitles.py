"""Subtitles as running text, since a name may go on in the next cue."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from pysubs2 import SSAFile

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import decode
from denota.formats.read.extracted import Extracted, Gap

_PAUSE = 5000  # milliseconds of silence that no sentence spans
_BLINK = 100  # milliseconds, too few to read a line in
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*+>|\{\\[^{}]*+\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]*+)>")
_TURN = re.compile(r"[-–—]|>>|[A-ZÀ-Þ][A-ZÀ-Þ .]{1,30}:")
_SPEAKER = re.compile(r"\[[^\]]{1,40}\]|[A-ZÀ-Þ][^:!?]{0,60}(?=: )")
_GOES_ON = re.compile(r"^(?:\.\.\.|…) ?")
_BROKEN_OFF = re.compile(r" ?(?:\.\.\.|…)$")


class _Line(NamedTuple):
    text: str
    start: int  # of its cue, in milliseconds
    voice: str
    is_first: bool  # in its cue
    is_apart: bool  # from the one before, by a pause or another voice


def read_subtitles(data: bytes, name: str) -> Document:
    source = re.sub(r"\n{3,}", "\n\n", re.sub(r"\r\n?", "\n", decode(data, name)))
    is_vtt = source.lstrip().startswith("WEBVTT") or not re.search(r"\d:\d\d?:\d\d?[,.]\d+ *-->", source)
    cues = SSAFile.from_string(source, "vtt" if is_vtt else "srt", keep_html_tags=True)
    if not cues:
        raise DenotaError(f"{name} has no subtitles: no line gives a cue's times.")
    lines, out = list(_lines(cues, is_vtt=is_vtt)), Extracted(name)
    # In a transcript most cues start with their speaker. Elsewhere such words may end a name.
    is_transcript = 2 * sum(bool(_SPEAKER.match(each.text)) for each in lines if each.is_first) > len(cues)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        is_turn = _TURN.match(line.text) or (line.is_first and is_transcript and _SPEAKER.match(line.text))
        out.part(Gap.BLOCK if is_turn or line.is_apart else Gap.SPACE)
        out.mark(time=_clock(line.start))
        # Dots on both sides of a cue's end only say that the sentence goes on.
        text = _BROKEN_OFF.sub("", line.text) if following and _GOES_ON.match(following.text) else line.text
        out.add(text := _GOES_ON.sub("", text))
        out.part(Gap.LINE if text.endswith((*"!?…",)) else Gap.NONE)
    return out.document(speakers=list(dict.fromkeys(filter(None, (each.voice for each in lines)))))


def _lines(cues: SSAFile, *, is_vtt: bool) -> Iterator[_Line]:
    voice, shown, end = "", "", 0
    for cue in cues:
        # pysubs2 gives a WebVTT cue the comments after it, and the next cue's name.
        lines = (cue.text.partition(r"\N\N")[0] if is_vtt else cue.text).split(r"\N")
        for at, marked in enumerate(filter(str.strip, lines)):
            text, said = html.unescape(_TAG.sub("", marked)).strip(), _VOICE.search(marked)
            before, voice = voice, said[1] if said else voice
            is_again = not at and (text, voice) == (shown, before) and cue.start <= end
            if is_again and (lines[1:] or cue.duration < _BLINK):
                continue  # Rolling captions show each line again.
            is_apart = voice != before or (not at and cue.start - end > _PAUSE)
            yield _Line(shown := text, cue.start, html.unescape(voice), not at, is_apart)
        end = cue.end


def _clock(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
