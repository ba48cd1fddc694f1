"""Records a Claude Agent SDK run, and how it was graded, as files that `spoor import` reads.

Copy this file into your project. It needs Python 3.9 or newer and nothing else.

    async for message in record(query(prompt=prompt), "runs/sql-1.jsonl", prompt=prompt, suite="review"):
        ...
    record_result("runs/sql-1.jsonl", passed=True)

With `pytest_plugins = ["spoor_recorder"]` in conftest.py, the `spoor` fixture does both.
"""

import json
import os
import re
import zlib
from datetime import datetime, timezone
from pathlib import Path

LABELS = ("suite", "case", "model", "variant", "batch", "trial", "tags")

# The SDK's dataclasses say what they are by their class alone.
_TYPES = {
    "AssistantMessage": "assistant",
    "UserMessage": "user",
    "SystemMessage": "system",
    "ResultMessage": "result",
    "StreamEvent": "stream_event",
    "TextBlock": "text",
    "ThinkingBlock": "thinking",
    "ToolUseBlock": "tool_use",
    "ToolResultBlock": "tool_result",
}


def _now():
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


def _fields(value):
    if isinstance(value, dict):
        return dict(value)
    if not hasattr(value, "__dict__") or callable(value):
        return str(value)
    kind = next((_TYPES[cls.__name__] for cls in type(value).__mro__ if cls.__name__ in _TYPES), None)
    return {**({"type": kind} if kind else {}), **vars(value)}


def _line_of(message):
    """A message as the SDK's command line prints it, with the time, which the dataclasses leave out."""
    line = _fields(message)
    kind = line.get("type")
    if kind in ("assistant", "user") and "message" not in line:
        inner = {key: line.pop(key) for key in ("content", "model", "usage", "stop_reason") if key in line}
        line["message"] = {"id": line.pop("message_id", None), "role": kind, **inner}
    elif kind == "system" and isinstance(line.get("data"), dict):
        line = {**line.pop("data"), **line}
    return {"timestamp": _now(), **line}


def _settings_of(policy):
    """Options may hold keys in `env`, so rules are picked out by name and nothing else is saved."""
    given = _fields(policy)
    stated = {**given, **(given.get("permissions") or {})}
    permissions = {
        "allow": stated.get("allow") or given.get("allowed_tools"),
        "ask": stated.get("ask"),
        "deny": stated.get("deny") or given.get("disallowed_tools"),
        "defaultMode": given.get("permission_mode") or stated.get("defaultMode"),
        "additionalDirectories": stated.get("additionalDirectories") or given.get("add_dirs"),
    }
    return {"permissions": {key: value for key, value in permissions.items() if value}}


def _append(path, line):
    with open(path, "a", encoding="utf-8") as file:
        file.write(json.dumps(line, default=_fields) + "\n")


def _result_path(path):
    return path.with_name(re.sub(r"\.jsonl?$", "", path.name) + ".result.jsonl")


def record(messages, path, *, prompt=None, policy=None, **labels):
    """Passes messages through, saving each to `path` as it comes. The file and its result are replaced.

    `messages` is an async or a plain iterable, and so is what this returns. `policy` is a settings.json, its
    `permissions`, or the query's options. The labels are those in LABELS; the case is the file's name if left out.
    """
    unknown = set(labels) - set(LABELS)
    if unknown:
        raise TypeError(f"unknown label {sorted(unknown)[0]!r}; the labels are {', '.join(LABELS)}")
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    _result_path(path).unlink(missing_ok=True)
    path.write_text("")
    opening = {"type": "spoor", "recorded_at": _now(), "case": path.stem, **labels, "prompt": prompt}
    _append(path, {**opening, "policy": policy and _settings_of(policy)})

    def saved(message):
        _append(path, _line_of(message))
        return message

    if hasattr(messages, "__aiter__"):
        return (saved(message) async for message in messages)
    return (saved(message) for message in messages)


def record_result(path, *, passed=None, score=None, scores=None, reason=None, error=None, grader="test", metadata=None):
    """Writes how a recorded run was graded, beside the recording: a.jsonl gets a.result.jsonl."""
    if passed is None and score is None and not error:
        raise TypeError("record_result needs passed, score or error")
    path = Path(path)
    with open(path, encoding="utf-8") as file:
        lines = [json.loads(line) for line in file if line.strip()]

    def last(field):
        return next((line[field] for line in reversed(lines) if line.get(field)), None)

    row = {
        **{label: lines[0].get(label) for label in LABELS},
        "grader": grader,
        "passed": None if passed is None else bool(passed),
        "score": score,
        "scores": scores,
        "reason": reason,
        "error": str(error) if error else None,
        "metadata": metadata,
        "output": last("result"),
        "timestamp": lines[0].get("recorded_at"),
        "session_id": last("session_id"),
        "trajectory": path.name,
    }
    _append(_result_path(path), {key: value for key, value in row.items() if value is not None})


class Recorder:
    """Records the runs of one test. Each after the first is a further trial of its case."""

    def __init__(self, folder, suite, case):
        self.folder = Path(folder)
        self.labels = {"suite": suite, "case": case}
        self.paths = []

    def record(self, messages, **about):
        about = {**self.labels, "trial": len(self.paths) + 1, **about}
        name = "-".join(str(about[label]) for label in ("case", "model", "variant", "trial") if about.get(label))
        # Names such as a/b and a?b must not share a file.
        safe = re.sub(r"[^\w.\[\]-]", lambda match: f"%{ord(match.group()):02x}", name)
        if len(safe) > 150:
            safe = f"{safe[:130]}-{zlib.crc32(safe.encode()):08x}"
        self.paths.append(self.folder / f"{safe}.jsonl")
        return record(messages, self.paths[-1], **about)

    def result(self, **result):
        """Grades the latest run, in place of the test's own outcome."""
        record_result(self.paths[-1], **result)

    def finish(self, **result):
        for path in self.paths:
            if not _result_path(path).exists():
                record_result(path, **result)


try:
    import pytest
except ImportError:
    pass
else:

    @pytest.fixture
    def spoor(request):
        """A Recorder that writes under $SPOOR_RUNS, else runs/. The test's outcome becomes the result."""
        suite = request.node.path.stem
        case = request.node.nodeid.split("::", 1)[1]
        return Recorder(Path(os.environ.get("SPOOR_RUNS", "runs")) / suite, suite, case)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(item, call):
        report = (yield).get_result()
        recorder = getattr(item, "funcargs", {}).get("spoor")
        if call.when != "call" or not isinstance(recorder, Recorder):
            return
        if call.excinfo is None:
            recorder.finish(passed=True)
        elif call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            recorder.finish(passed=False, reason=call.excinfo.exconly())
        elif not report.skipped:
            recorder.finish(error=call.excinfo.exconly())
