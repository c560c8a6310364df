"""Keep a page light: small pictures, and sounds that are fetched only when they are played."""

import base64
import hashlib
import io
import json
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from fastica_ref import datasets
from fastica_ref.sound import wav_bytes

SOUND = re.compile(r'src="data:audio/wav;base64,([^"]+)"')


def with_palette(png: bytes) -> bytes:
    """Return a figure in a third of the bytes. It has few colours to lose."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(smaller := io.BytesIO(), "png")
    return smaller.getvalue()


def lighten(notebook: NotebookNode, site: Path) -> None:
    """Shrink a notebook's figures in place, and move its sounds into a folder of the site."""

    def moved(sound: re.Match[str]) -> str:
        wav = base64.b64decode(sound[1])
        name = f"sounds/{hashlib.sha256(wav).hexdigest()[:16]}.wav"
        (site / name).write_bytes(wav)
        return f'preload="none" src="{name}"'

    (site / "sounds").mkdir(exist_ok=True)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        if "text/html" in data:
            data["text/html"] = SOUND.sub(moved, data["text/html"])
        if "image/png" in data:
            png = with_palette(base64.b64decode(data["image/png"]))
            data["image/png"] = base64.b64encode(png).decode()


def write_party(site: Path) -> None:
    """Write the sounds that the movable figures blend. A page on disk can load only a script."""
    S, rate = datasets.party()
    sounds = [base64.b64encode(wav_bytes(s, rate)).decode() for s in S]
    (site / "sounds" / "party.js").write_text(f"var bookParty = {json.dumps(sounds)};\n", "utf-8")
