"""Calls between the process that runs the tests, the judge, and that of the student.

Values travel as copies. Anything else stays where it is, and a proxy stands for it. The judge
reads only JSON and plain arrays, so a forged reply passes only if it is the right answer.
"""

import builtins
import json
import numbers
import operator
import pickle
from base64 import b64decode, b64encode
from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fastica_ref.classroom import judging
from fastica_ref.classroom.hints import HINTS, Mistake

CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, bytes)}
PLAIN_ARRAYS = "biufcSUmM"  # NumPy's kinds that hold no pointers
ERRORS = {**vars(builtins), "LinAlgError": np.linalg.LinAlgError, "StopIteration": RuntimeError}


def _call(function: Any, arguments: list[Any], options: dict[str, Any]) -> tuple[Any, list[Any]]:
    result = function(*arguments, **options)
    given = [*arguments, *options.values()]  # a test may look at them afterwards
    return result, [item if isinstance(item, np.ndarray | list | dict) else None for item in given]


VERBS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (getattr, setattr, len, bool, list, float, isinstance, np.asarray)},
    **{"getitem": operator.getitem, "call": _call, "watched": judging.watched},
}


class Proxy:
    """An object of the other process. It has no comparisons: those are for the test to make."""

    def __init__(self, link: "Link", key: int) -> None:
        vars(self).update(_link=link, _key=key)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        result, after = self._link.ask("call", self, arguments, options)
        for old, new in zip([*arguments, *options.values()], after):
            if isinstance(old, dict):
                old.clear()
                old.update(new)
            elif isinstance(old, list):
                old[:] = new
            elif isinstance(old, np.ndarray) and old.flags.writeable:
                old[...] = new
        return result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__name__":  # NumPy would take an address on trust
            raise AttributeError(name)
        return self._link.ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.ask("setattr", self, name, value)

    def __getitem__(self, index: Any) -> Any:
        return self._link.ask("getitem", self, index)

    def __len__(self) -> int:
        return self._link.ask("len", self)

    def __bool__(self) -> bool:
        return self._link.ask("bool", self)

    def __iter__(self) -> Any:
        return iter(self._link.ask("list", self))

    def __float__(self) -> float:
        return self._link.ask("float", self)

    def __instancecheck__(self, instance: Any) -> bool:
        return self._link.ask("isinstance", instance, self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self._link.ask("asarray", self, dtype or float))

    def __reduce__(self) -> Any:
        raise pickle.PicklingError

    def watched(self, *details: Any) -> Any:
        """See ``judging.call``."""
        return self._link.ask("watched", self, *details)


class Link:
    """One end of the conversation. The two ends take turns, a line at a time."""

    def __init__(self, channel: Any, names: dict[str, Any], judge: bool) -> None:
        self.channel, self.judge, self.held = channel, judge, dict[int, Any]()
        found = {"names": lambda wanted: {key: names[key] for key in wanted if key in names}}
        self.verbs = {"call": _call} if judge else VERBS | found

    def ask(self, verb: str, *arguments: Any) -> Any:
        self._send("ask", verb, *arguments)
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
            self._send("result", self.verbs[message[1]](*message[2:]))
        except MemoryError:
            self.channel.stop("out of memory")
        except Mistake as error:
            self._send("error", "Mistake", error.key, str(error).partition("\n")[2])
        except BaseException as error:
            kinds = (kind.__name__ for kind in type(error).__mro__)
            self._send("error", next(kind for kind in kinds if kind in ERRORS), "", str(error))

    def read(self, line: str) -> list[Any]:
        return json.loads(line[1:], object_hook=self._unpack)

    def _send(self, *message: Any) -> None:
        self.channel.send_line("@" + json.dumps([self._pack(item) for item in message]))

    def _pack(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Proxy):
            return {"yours": value._key}
        if self.judge and type(value) not in (tuple, list, dict) and not hasattr(value, "__self__"):
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                if b"__main__" not in (pickled := pickle.dumps(value)):  # the test's own stay here
                    return {"pickle": b64encode(pickled).decode()}
        if isinstance(value, np.ndarray | np.generic | complex):
            if (array := np.asarray(value)).dtype.kind not in PLAIN_ARRAYS:
                return self._pack(array.tolist())
            return {"array": [b64encode(array.tobytes()).decode(), array.dtype.str, array.shape]}
        if isinstance(value, numbers.Number):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, dict):
            return {"dict": [[self._pack(k), self._pack(v)] for k, v in value.items()]}
        for name, kind in CONTAINERS.items():
            if isinstance(value, kind):
                return {name: list(map(self._pack, value)), "fields": getattr(value, "_fields", [])}
        self.held[id(value)] = value
        return {"mine": id(value)}

    def _unpack(self, packed: dict[str, Any]) -> Any:
        match packed:
            case {"yours": key}:
                return self.held[key]
            case {"mine": int(key)}:
                return Proxy(self, key)
            case {"pickle": data} if not self.judge:
                return pickle.loads(b64decode(data))
            case {"array": [data, str(dtype), shape]} if np.dtype(dtype).kind in PLAIN_ARRAYS:
                return np.frombuffer(b64decode(data), dtype).reshape(shape).copy()[()]
            case {"dict": pairs}:
                return dict(pairs)
            case {"tuple": items, "fields": fields} if fields:
                return namedtuple("Result", fields, rename=True)(*items)  # type: ignore[call-arg]
        name = next(iter(packed))
        return CONTAINERS[name](packed[name])
