"""What a cell shows beside its printing: pictures, sounds, and never any markup."""

import base64
import io
import sys
from dataclasses import dataclass, field

from ..._validation import real_array
from ...sound import Players, wav_bytes
from .stand_ins import StandIn


@dataclass
class Result:
    error: str = ""
    needs: str = ""  # a library, for want of which the cell stopped, or drew nothing
    pictures: list[str] = field(default_factory=list)
    sounds: list[tuple[str, str]] = field(default_factory=list)

    def display(self, *values: object) -> None:
        for value in values:
            if isinstance(value, Players):
                for label, signal in value.signals.items():
                    wav = wav_bytes(real_array(signal, label), value.rate)
                    self.sounds.append((label, data_address("audio/wav", wav)))
            elif not isinstance(value, StandIn | None):
                print(repr(value))

    def take_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums():
                figure, png = pyplot.figure(number), io.BytesIO()
                # The page shows it at half this size, so that it is sharp on a dense screen.
                figure.savefig(png, format="png", bbox_inches="tight", dpi=2 * figure.dpi)
                self.pictures.append(data_address("image/png", png.getvalue()))

    def drop_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
