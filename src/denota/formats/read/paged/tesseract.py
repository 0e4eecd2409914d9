"""Run Tesseract on one picture of a page."""

import io
import math
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from statistics import fmean, median
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from denota.errors import DenotaError
from denota.formats.read.layout.page import WordBox
from denota.text.languages import all_languages

if TYPE_CHECKING:
    from PIL.Image import Image

_SECONDS_FOR_A_PAGE = 600
_LINES = ".ocr_line, .ocr_header, .ocr_caption, .ocr_textfloat"
_LEAST_CONFIDENCE = 35  # of a line, out of 100. Photographs and handwriting give less
_OTHER_SIZE = 1.35  # A line's size is only an estimate.


class OcrResult(NamedTuple):
    words: dict[int, list[WordBox]]  # by their angle in degrees
    confidence: float | None  # out of 100, if it saw any words


def run_tesseract(picture: "Image", model: str, *, any_way_up: bool = False) -> OcrResult:
    """`model` is Tesseract's name for a language."""
    if not (program := shutil.which("tesseract")):
        raise DenotaError(f"Tesseract is not installed. {_how_to_install()}")
    picture.save(sent := io.BytesIO(), "PPM")
    options = ["-l", model, "--psm", "1" if any_way_up else "3", "-c", "tessedit_create_hocr=1"]
    try:
        ended = subprocess.run(
            [program, "stdin", "stdout", *options],
            input=sent.getvalue(),
            capture_output=True,
            timeout=_SECONDS_FOR_A_PAGE,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Its own threads only slow it down.
        )
    except subprocess.TimeoutExpired:
        raise DenotaError(f"Tesseract took over {_SECONDS_FOR_A_PAGE // 60} minutes for one.") from None
    said = ended.stderr.decode(errors="replace")
    if "couldn't load any languages" in said:
        raise DenotaError(f"Tesseract lacks their language, {model}. {_how_to_install()}")
    if ended.returncode:
        raise DenotaError(f"Tesseract failed ({' '.join(said.split())[-200:]}).")
    return _from_hocr(ended.stdout)


def _how_to_install() -> str:
    packages = " ".join(
        f"tesseract-ocr-{each.tesseract.replace('_', '-')}" for each in all_languages() if each.tesseract
    )
    commands = {
        "darwin": "brew install tesseract tesseract-lang",
        "win32": "conda install -c conda-forge tesseract",
    }
    return f"To read them, run: {commands.get(sys.platform, f'sudo apt install tesseract-ocr {packages}')}"


def _from_hocr(source: bytes) -> OcrResult:
    lines = [(_properties(each), each.css(".ocrx_word")) for each in LexborHTMLParser(source).css(_LINES)]
    usual_size = median([line["x_size"][0] for line, _ in lines] or [1])
    words: dict[int, list[WordBox]] = defaultdict(list)
    confidences: list[float] = []
    for line, nodes in lines:
        said = [(text, _properties(node)) for node in nodes if (text := node.text().strip())]
        confidences += (own := [each["x_wconf"][0] for _, each in said])
        if own and fmean(own) >= _LEAST_CONFIDENCE:
            angle, size = round(line.get("textangle", [0])[0]), line["x_size"][0]
            size = size if max(size, usual_size) > _OTHER_SIZE * min(size, usual_size) else usual_size
            above_bottom = -line["baseline"][1] if "baseline" in line else line["x_descenders"][0]
            baseline = _upright(line["bbox"], angle).bottom - above_bottom
            for text, each in said:
                box = _upright(each["bbox"], angle)
                words[angle].append(WordBox(text, box.left, box.right, baseline, size))
    return OcrResult(words, fmean(confidences) if confidences else None)


def _properties(node: LexborNode) -> dict[str, list[float]]:
    """From a title such as `bbox 211 254 1823 300; x_size 42`."""
    return {
        name: list(map(float, values))
        for name, *values in map(str.split, str(node.attributes["title"]).split(";"))
    }


class _UprightBox(NamedTuple):
    left: float
    right: float
    bottom: float


def _upright(box: list[float], angle: int) -> _UprightBox:
    """On a page that is turned so that it can be read."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = box[:2], box[2:]
    left, right = sorted(x * cos - y * sin for x, y in corners)
    return _UprightBox(left, right, max(x * sin + y * cos for x, y in corners))
