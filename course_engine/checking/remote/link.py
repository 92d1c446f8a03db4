"""Use another process's functions and objects. The two take turns, and either may call back."""

import builtins
import json
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any, TextIO
from uuid import uuid4

import numpy as np

from ..patience import SECONDS, Endless
from .wire import decode, encode

Message = dict[str, Any]

# What a proxy passes on, by the name of its special method.
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (getattr, setattr, len, iter, next, str, repr, bool, int, float)},
    **{name: getattr(operator, name) for name in ("call", "getitem", "setitem", "contains", "neg")},
    "instancecheck": lambda kind, thing: isinstance(thing, kind),
}
# These only between two proxies: an object that is shown the right answer can claim to equal it.
PAIRED = {name: getattr(operator, name) for name in ("eq", "lt", "le", "add", "sub", "mul")}


class Proxy:
    """Stands for something that stays in the other process."""

    def __init__(self, link: "Link", key: str) -> None:
        vars(self).update(_link=link, _key=key)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__array"):  # NumPy would take a memory address on trust
            raise AttributeError(name)
        return self._link.ask("getattr", self, name)

    def __deepcopy__(self, memo: Any) -> "Proxy":
        return self


def _passing_on(name: str) -> Callable[..., Any]:
    def method(self: Proxy, /, *values: Any, **named: Any) -> Any:
        if name in PAIRED and not isinstance(values[0], Proxy):
            return NotImplemented
        return self._link.ask(name, self, *values, **named)

    return method


for _name in (OPERATIONS | PAIRED).keys() - {"getattr"}:
    setattr(Proxy, f"__{_name}__", _passing_on(_name))


def plain_kind(error: BaseException) -> str:
    """The name of the nearest of Python's own exceptions."""
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")


class Link:
    """One end. A `guarded` end lets the other use only the public parts of what it was handed."""

    def __init__(self, pipes: tuple[TextIO, TextIO], names: dict[str, Any], guarded: bool) -> None:
        (self._reader, self._writer), self.names, self.guarded = pipes, names, guarded
        self.fetched: dict[str, Any] = {}  # the other end's variables, as they were put in `names`
        self._lent: dict[str, Any] = {}
        self._proxies: dict[str, Proxy] = {}
        self._seconds: float | None = None
        self._turn = threading.RLock()

    def send(self, **message: Any) -> None:
        print(json.dumps(message), file=self._writer, flush=True)

    def receive(self) -> Message:
        """The next message that is not a request. Requests are answered meanwhile."""
        while "ask" in (message := json.loads(self._reader.readline())).get("peer", {}):
            self.send(peer=self._answer(message["peer"]))
        return message

    @contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """Meanwhile, whoever carries the messages stops a call that takes longer than this."""
        before, self._seconds = self._seconds, max(seconds, SECONDS)
        try:
            yield
        finally:
            self._seconds = before

    def ask(self, operation: str, /, *values: Any, **named: Any) -> Any:
        """Have the other end do this. What it raises, or does to the arguments, happens here."""
        deleted = [name for name in self.fetched if name not in self.names]
        request = {"ask": operation, "seconds": self._seconds, "deleted": deleted}
        with self._turn:
            self.send(peer=request | {"given": self._encode([list(values), named])})
            message = self.receive()
        if "stopped" in message:
            raise Endless(message["stopped"])
        reply = message["peer"]
        for old, new in zip([*values, *named.values()], reply["changed"]):
            if new is not None:
                _overwrite(old, self._decode(new))
        if "error" in reply:
            raise _rebuilt(reply["error"], reply["text"])
        return self._decode(reply["value"])

    def _answer(self, request: Message) -> Message:
        reply: Message = {"changed": []}
        gone = [] if self.guarded else [name for name in request["deleted"] if name in self.names]
        hidden = {name: self.names.pop(name) for name in gone}  # a test may `del` a helper
        try:
            values, named = self._decode(request["given"])
            given = [*values, *named.values()]
            before = list(map(self._encode, given))
            reply["value"] = self._encode(self._do(request["ask"], values, named))
            after = map(self._encode, given)
            reply["changed"] = [None if new == old else new for old, new in zip(before, after)]
        except (Exception, SystemExit) as error:
            reply |= {"error": plain_kind(error), "text": str(error)[:300]}
        self.names.update(hidden)
        return reply

    def _do(self, operation: str, values: list[Any], named: dict[str, Any]) -> Any:
        if self.guarded:
            private = operation in ("getattr", "setattr") and str(values[1]).startswith("_")
            if private or not any(values[0] is each for each in self._lent.values()):
                raise AttributeError("That belongs to the tests.")
        if operation == "fetch":  # lent under its name, so that a new process can find it too
            self._lent[values[0]] = self.names[values[0]]
            return self.names[values[0]]
        return (OPERATIONS | PAIRED)[operation](*values, **named)

    def _encode(self, value: Any) -> Any:
        return encode(value, self._lend)

    def _decode(self, data: Any) -> Any:
        return decode(data, self._borrow)

    def _lend(self, thing: Any) -> list[str]:
        if isinstance(thing, Proxy):
            return ["yours", thing._key]
        if self.guarded and isinstance(thing, FrameType | CodeType | ModuleType):
            raise AttributeError("That belongs to the tests.")
        key = next((key for key, each in self._lent.items() if each is thing), None) or uuid4().hex
        self._lent[key] = thing
        return ["mine", key]

    def _borrow(self, whose: str, key: str) -> Any:
        if whose == "mine":
            return self._proxies.setdefault(key, Proxy(self, key))
        return self._lent[key] if self.guarded or key in self._lent else self.names[key]


def _rebuilt(name: str, text: str) -> BaseException:
    kind = getattr(builtins, name, None)
    if not (isinstance(kind, type) and issubclass(kind, Exception | SystemExit)):
        return RuntimeError(text)
    return ValueError(text) if issubclass(kind, UnicodeError) else kind(text)


def _overwrite(old: Any, new: Any) -> None:
    """Repeat a change that was made in place."""
    if isinstance(old, np.ndarray):
        old.flat[:] = new.ravel()
    elif isinstance(old, list):
        old[:] = new
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    elif isinstance(old, tuple):
        for pair in zip(old, new):
            _overwrite(*pair)
