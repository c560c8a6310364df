"""Calls between the judge and a student's process: functions, on copies of plain values.

The judge reads only JSON and plain arrays, so a forged reply passes only if it is the right answer.
"""

import builtins
import json
import operator
import pickle
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from fastica_ref.classroom import judging
from fastica_ref.classroom.hints import HINTS, Mistake

CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, bytes)}
PLAIN_ARRAYS = "biufcSUmM"  # NumPy's kinds that hold no pointers
MOST_ITEMS = 10**6  # from an iterator, which need never end
ERRORS = {**vars(builtins), "LinAlgError": np.linalg.LinAlgError, "StopIteration": RuntimeError}


@dataclass(frozen=True)
class Function:
    """A function of the other process. It can be called, and that is all."""

    link: "Link"
    key: int

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.link.ask("call", self, *arguments, **options)

    def watched(self, *details: Any) -> Any:
        """See ``judging.call``."""
        return self.link.ask("watched", self, *details)


class Link:
    """One end of the conversation. The two ends take turns, a line at a time."""

    def __init__(self, channel: Any, names: dict[str, Any], judge: bool) -> None:
        self.channel, self.judge, self.held = channel, judge, dict[int, Any]()
        self.verbs: dict[str, Any] = {"call": operator.call}
        if not judge:
            self.verbs |= {"watched": judging.watched, "name": names.__getitem__}

    def ask(self, verb: str, /, *arguments: Any, **options: Any) -> Any:
        self._send("ask", verb, arguments, options)
        while (message := self.read(self.channel.receive()))[0] == "ask":
            self.serve(message)
        if message[0] == "result":
            return message[1]
        _, kind, key, text = message
        if key:
            raise Mistake(key if key in HINTS else "raised", text)
        error = ERRORS.get(kind)
        known = isinstance(error, type) and issubclass(error, Exception)
        raise error(text) if known else RuntimeError(f"{kind}: {text}")  # type: ignore[misc]

    def serve(self, message: list[Any]) -> None:
        try:
            _, verb, arguments, options = message
            self._send("result", self.verbs[verb](*arguments, **options))
        except MemoryError:
            self.channel.stop("out of memory")
        except BaseException as error:
            kind = next(kind.__name__ for kind in type(error).__mro__ if kind.__name__ in ERRORS)
            self._send("error", kind, error.key if isinstance(error, Mistake) else "", str(error))

    def read(self, line: str) -> list[Any]:
        return json.loads(line[1:], object_hook=self._unpack)

    def _send(self, *message: Any) -> None:
        self.channel.send_line("@" + json.dumps([self._pack(item) for item in message]))

    def _pack(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float) or isinstance(value, str):
            return value
        if isinstance(value, Function):
            return {"yours": value.key}
        if self.judge and type(value) not in (tuple, list, dict) and not hasattr(value, "__self__"):
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                if b"__main__" not in (pickled := pickle.dumps(value)):  # the test's own stay here
                    return {"pickle": b64encode(pickled).decode()}
        if callable(value):
            self.held[id(value)] = value
            return {"mine": id(value)}
        if hasattr(value, "__array__") or isinstance(value, complex):
            if (array := np.asarray(value)).dtype.kind not in PLAIN_ARRAYS:
                return self._pack(array.tolist())
            return {"array": [b64encode(array.tobytes()).decode(), array.dtype.str, array.shape]}
        if isinstance(value, Mapping):
            return {"dict": [[self._pack(k), self._pack(v)] for k, v in value.items()]}
        if isinstance(value, Iterable):
            name = next((n for n, kind in CONTAINERS.items() if isinstance(value, kind)), "list")
            return {name: list(map(self._pack, islice(value, MOST_ITEMS)))}
        return float(value)  # a number of another kind; anything else is refused here

    def _unpack(self, packed: dict[str, Any]) -> Any:
        match packed:
            case {"yours": key}:
                return self.held[key]
            case {"mine": int(key)}:
                return Function(self, key)
            case {"pickle": data} if not self.judge:
                return pickle.loads(b64decode(data))
            case {"array": [data, str(dtype), shape]} if np.dtype(dtype).kind in PLAIN_ARRAYS:
                return np.frombuffer(b64decode(data), dtype).reshape(shape).copy()[()]
            case {"dict": pairs}:
                return dict(pairs)
        name = next(iter(packed))
        return CONTAINERS[name](packed[name])
