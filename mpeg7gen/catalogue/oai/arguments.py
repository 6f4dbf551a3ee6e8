"""A harvester's request, checked as the protocol demands."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

TOKEN = "resumptionToken"
_LIST = ({"metadataPrefix"}, {"from", "until", "set"})
# For each verb, the arguments that it requires and those that it allows.
_VERBS: dict[str, tuple[set[str], set[str]]] = {
    "Identify": (set(), set()),
    "ListMetadataFormats": (set(), {"identifier"}),
    "ListSets": (set(), set()),
    "ListIdentifiers": _LIST,
    "ListRecords": _LIST,
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
}
_RESUMABLE = ("ListSets", "ListIdentifiers", "ListRecords")
_NAME = r"[A-Za-z0-9\-_.!~*'()]+"
_URI_LETTER = r"(?:[\w\-.!~*'();@&=+$,]|%[0-9A-Fa-f]{2})"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)?"
# A reply repeats the arguments, so only those pass that its schema takes.
_SYNTAX = {
    "identifier": f"(?:[A-Za-z][A-Za-z0-9+.-]*:{_URI_LETTER}(?:[/?:]|{_URI_LETTER})*|{_URI_LETTER}+)",
    "metadataPrefix": _NAME,
    "set": f"{_NAME}(:{_NAME})*",
    "from": _DATE,
    "until": _DATE,
}


class ProtocolError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, slots=True)
class Request:
    verb: str
    arguments: dict[str, str]  # those of the first request, if this one resumes a list
    after: str = ""  # the last key that was sent
    cursor: int = 0

    def bound(self, name: str) -> int | None:
        """`from` or `until` in seconds. A day includes its last second."""
        if (text := self.arguments.get(name)) is None:
            return None
        if "T" not in text:
            text += "T23:59:59Z" if name == "until" else "T00:00:00Z"
        return int(datetime.fromisoformat(text).astimezone(UTC).timestamp())

    def token(self, after: str, cursor: int) -> str:
        """It holds all that is needed to go on, so it outlasts a restart."""
        state = json.dumps([self.verb, self.arguments, after, cursor], separators=(",", ":"))
        return base64.urlsafe_b64encode(state.encode()).decode().rstrip("=")


def read_request(pairs: Sequence[tuple[str, str]]) -> Request:
    verbs = [value for name, value in pairs if name == "verb"]
    if len(verbs) != 1 or verbs[0] not in _VERBS:
        raise ProtocolError("badVerb", f"Give one verb, once: {', '.join(_VERBS)}.")
    verb, arguments = verbs[0], {name: value for name, value in pairs if name != "verb"}
    if len(arguments) != len(pairs) - 1:
        raise ProtocolError("badArgument", "An argument is repeated.")
    if verb in _RESUMABLE and list(arguments) == [TOKEN]:
        return _resumed(verb, arguments[TOKEN])
    return _checked(Request(verb, arguments))


def _checked(request: Request) -> Request:
    (required, allowed), arguments = _VERBS[request.verb], request.arguments
    if missing := required - arguments.keys():
        raise ProtocolError("badArgument", f"{request.verb} needs {' and '.join(sorted(missing))}.")
    for name, value in arguments.items():
        if name not in required | allowed:
            raise ProtocolError("badArgument", f"{request.verb} does not take {name[:50]!r} here.")
        if not re.fullmatch(_SYNTAX[name], value, re.ASCII):
            raise ProtocolError("badArgument", f"The value of {name} is not well formed.")
    try:
        since, until = request.bound("from"), request.bound("until")
    except ValueError as error:
        raise ProtocolError("badArgument", "There is no such date.") from error
    if since is not None and until is not None:
        if len(arguments["from"]) != len(arguments["until"]):
            raise ProtocolError("badArgument", "from and until must both be days, or both be seconds.")
        if since > until:
            raise ProtocolError("badArgument", "from is later than until.")
    return request


def _resumed(verb: str, token: str) -> Request:
    refusal = ProtocolError("badResumptionToken", "This repository gave out no such token.")
    try:
        match json.loads(base64.urlsafe_b64decode(token + "==")):
            case [str(first_verb), dict(arguments), str(after), int(cursor)] if first_verb == verb != "ListSets":
                if after.isalnum() and cursor >= 0:
                    return _checked(Request(verb, arguments, after, int(cursor)))
    except (ValueError, TypeError, RecursionError, ProtocolError) as error:
        raise refusal from error
    raise refusal
