"""Subtitles as running text, since a name may go on in the next cue."""

import html
import re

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


def read_subtitles(data: bytes, name: str) -> Document:
    source = re.sub(r"\n{3,}", "\n\n", re.sub(r"\r\n?", "\n", decode(data, name)))
    is_vtt = source.lstrip().startswith("WEBVTT") or not re.search(r"\d:\d\d?:\d\d?[,.]\d+ *-->", source)
    cues = SSAFile.from_string(source, "vtt" if is_vtt else "srt", keep_html_tags=True)
    if not cues:
        raise DenotaError(f"{name} has no subtitles: no line gives a cue's times.")
    out, speakers, shown, end = Extracted(name), [""], "", 0
    for cue in cues:
        # pysubs2 gives a WebVTT cue the comments after it, and the next cue's name.
        lines = (cue.text.partition(r"\N\N")[0] if is_vtt else cue.text).split(r"\N")
        if cue.start - end > _PAUSE:
            out.part(Gap.BLOCK)
        out.mark(time=_clock(cue.start))
        for at, marked in enumerate(filter(str.strip, lines)):
            line = html.unescape(_TAG.sub("", marked)).strip()
            if (voice := _VOICE.search(marked)) and voice[1] != speakers[-1]:
                speakers.append(voice[1])
                out.part(Gap.BLOCK)
            elif not at and line == shown and cue.start <= end and (lines[1:] or cue.duration < _BLINK):
                continue  # Rolling captions show each line again.
            out.part(Gap.BLOCK if _TURN.match(line) else Gap.LINE if shown.endswith((*"!?…",)) else Gap.SPACE)
            out.add(shown := line)
        end = cue.end
    return out.document(speakers=[html.unescape(each) for each in dict.fromkeys(speakers[1:])])


def _clock(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:03}"
