"""Writes logs in the hosts' formats, for tests and the benchmark."""

import json
import uuid
from collections import defaultdict
from datetime import UTC, datetime
from itertools import count

import zstandard

START = 1_800_000_000_000
NO_ID = str(uuid.UUID(int=0))


def _line(row):
    return json.dumps(row, separators=(",", ":")).encode() + b"\n"


def _text(*texts):
    return [{"type": "text", "text": text} for text in texts]


class DshLog:
    """The Lead starts in a turn. Session ids are `s-` and the member's name."""

    lead_id = "s-lead"

    def __init__(self, root, cwd="/home/me/app", version=4):
        self.root, self.cwd, self.version = root, cwd, version
        self.lines = defaultdict(list)
        self.inbox = defaultdict(list)
        self.running = set()
        self.tasks = {}
        self._ticks = count(START)
        self._header("lead")
        self.mail("lead", {"kind": "user"}, "Use a team.")

    def _header(self, member, **more):
        header = {"type": "session", "version": self.version, "id": f"s-{member}", "cwd": self.cwd}
        self.lines[member].append(_line(header | more))

    def row(self, member, kind, /, **data):
        row = {"type": kind, "seq": len(self.lines[member]), "time": next(self._ticks)}
        self.lines[member].append(_line(row | {"data": data}))

    def mail(self, to, source, *texts):
        message = {"id": f"m{next(self._ticks)}", "content": _text(*texts), "source": source}
        self.row(to, "agent/inbox/spliced", target="next-step", inserted=[message])
        self.inbox[to].append(message)
        if to not in self.running:
            self.running.add(to)
            self.row(to, "turn/start")

    def _reply(self, member, *content):
        for message in self.inbox.pop(member, ()):
            self.row(member, "user/message", **message)
        self.row(member, "step/start", turn=1)
        usage = {"inputTokens": 100, "cacheReadTokens": 20, "outputTokens": 7}
        source = {"kind": "model", "provider": "deepseek-official", "model": "deepseek-v4-flash"}
        message = {"role": "assistant", "content": content, "source": source, "id": NO_ID}
        chunks = [
            {"type": "block-start", "index": 0, "blockType": content[0]["type"]},
            {"type": "block-end", "index": 0, "block": content[0]},
            {"type": "usage", "usage": usage},
            {"type": "finish", "reason": {"kind": "stop"}},
        ]
        stream = [{"type": "chunk", "time": START, "chunk": chunk} for chunk in chunks]
        self.row(member, "assistant/message", message=message, usage=usage, stream=stream)

    def begin(self, member, tool, **args):
        call = {"callId": f"c{next(self._ticks)}", "name": tool, "arguments": json.dumps(args)}
        self._reply(member, {"type": "tool-call", **call})
        self.row(member, "tool/call", **call)
        return call["callId"]

    def end(self, member, call, result="", code=None, meta=None):
        text = result if isinstance(result, str) else json.dumps(result)
        message = {"toolCallId": call, "content": _text(text), "isError": bool(code)}
        message |= {"role": "tool", "source": {"kind": "tool", "callId": call}, "id": NO_ID}
        self.row(member, "tool/result", message=message, error=code and {"code": code}, meta=meta)
        self.row(member, "step/end", turn=1)

    def call(self, member, tool, result="", code=None, **args):
        self.end(member, self.begin(member, tool, **args), result, code)

    def spawn(self, name, prompt="Go.", fork=False):
        call = self.begin("lead", "spawn_teammate", name=name, description="Works.", prompt=prompt)
        member = {"id": f"s-{name}", "name": name, "phase": "provisioning"}
        self.row("lead", "team/member", teamId="s-lead", member=member)
        self._header(name, parentSession="s-lead", origin="subagent", isSeeded=fork)
        if fork:
            self.lines[name] += self.lines["lead"][1:]
            self.row(name, "session/end-seed", inherited=True)
        self.mail(name, {"kind": "user"}, prompt)
        self.row("lead", "team/member", teamId="s-lead", member=member | {"phase": "active"})
        self.end("lead", call, {"member": {"target": name}})

    def send(self, member, to, text):
        call = self.begin(member, "send_message", target=to, message=text)
        self.mail(to, {"kind": "agent-message", "senderSessionId": f"s-{member}"}, "From:", text)
        self.end(member, call, {"sent": True})

    def create(self, subject, scopes=(), after=()):
        call = self.begin("lead", "team_task_create", subject=subject, description="Do it.")
        task_id = f"task-{len(self.tasks) + 1}"
        self.tasks[task_id] = {"id": task_id, "revision": 0, "subject": subject, "ownerName": None}
        self.store("lead", call, task_id, status="pending", writeScopes=scopes, blockedBy=after)
        return task_id

    def begin_update(self, member, task_id, action):
        args = {"task_id": task_id, "expected_revision": self.tasks[task_id]["revision"]}
        return self.begin(member, "team_task_update", action=action, **args)

    def update(self, member, task_id, action):
        status = {"claim": "in_progress", "complete": "completed"}[action]
        call = self.begin_update(member, task_id, action)
        self.store(member, call, task_id, status=status, ownerName=member)

    def store(self, member, call, task_id, **changes):
        task = self.tasks[task_id]
        task.update(changes, revision=task["revision"] + 1)
        owner = {"ownerName": None, "ownerId": task["ownerName"] and f"s-{task['ownerName']}"}
        self.row("lead", "team/task", teamId="s-lead", task=task | owner)
        self.end(member, call, task)

    def read(self, member, path, content="x"):
        self.call(member, "read", content, file_path=path)

    def write(self, member, path, content="x"):
        self.call(member, "write", file_path=path, content=content)

    def stop(self, member, text="Done.", kind="completed"):
        if kind == "completed":
            self._reply(member, *_text(text))
        self.row(member, "turn/end", reason={"kind": kind})
        self.running.remove(member)
        if member != "lead" and not self.inbox[member]:
            source = {"kind": "subagent-settled", "senderSessionId": f"s-{member}"}
            self.mail("lead", source, "Stopped.", "It said:", text)

    def path(self, member, zstd=False):
        name = "session.v4.jsonl.zstd" if zstd else "session.v4.jsonl"
        return self.root / "sessions" / "--app--" / f"s-{member}" / name

    def save(self, zstd=False):
        """As the runtime does, zstd gets a frame for every few rows."""
        compress = zstandard.ZstdCompressor().compress if zstd else bytes
        for member, lines in self.lines.items():
            self.path(member).parent.mkdir(parents=True, exist_ok=True)
            batches = (b"".join(lines[at : at + 3]) for at in range(0, len(lines), 3))
            self.path(member, zstd).write_bytes(b"".join(map(compress, batches)))
        return self.root


class ClaudeLog:
    """`layout` is `in-process`, `panes` or `legacy`. A member's turn begins with `wake`."""

    def __init__(self, root, layout="in-process", session="5e551011", cwd="/home/me/app", at=START):
        self.root, self.layout, self.session, self.cwd = root, layout, session, cwd
        self.lead_id = session
        self.version = "2.1.177" if layout == "legacy" else "2.1.358"
        self.lines = defaultdict(list)
        self.inbox = defaultdict(list)
        self.turn_ends = defaultdict(list)
        self._ticks = count(at, 10)
        self._ids = count(1)
        self.row("lead", "user", {"content": "Use a team."})

    def row(self, member, kind, message, **more):
        tick = next(self._ticks)
        row = {
            "type": kind,
            "uuid": str(uuid.UUID(int=tick)),
            "timestamp": datetime.fromtimestamp(tick / 1000, UTC)
            .isoformat(timespec="milliseconds")
            .replace("+00:00", "Z"),
            "sessionId": self.session,
            "version": self.version,
            "cwd": self.cwd,
            "message": message,
            "parentUuid": NO_ID,
            "requestRef": NO_ID,
            "userType": "external",
            "entrypoint": "cli",
            "gitBranch": "main",
        }
        if member != "lead" and self.layout == "panes":
            row |= {
                "sessionId": f"{self.session}-{member}",
                "agentName": member,
                "teamName": "crew",
            }
        elif member != "lead":
            row["isSidechain"] = True
        self.lines[member].append(_line(row | more))

    def reply(self, member, *blocks, stop_reason="tool_use", **more):
        """A row per block, each with the reply's whole usage."""
        usage = {"input_tokens": 100, "cache_read_input_tokens": 20, "output_tokens": 7}
        usage["server_tool_use"] = {"web_search_requests": 0, "web_fetch_requests": 0}
        usage["cache_creation"] = {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 0}
        message = {"id": f"msg{next(self._ticks)}", "model": "claude-opus-4-8", "usage": usage}
        more["requestId"] = f"req-{self.session}-{message['id']}"
        for block in ({"type": "thinking", "thinking": "Hm."}, *blocks):
            part = {"content": [block], "stop_reason": stop_reason}
            self.row(member, "assistant", message | part, **more)

    def begin(self, member, tool, **args):
        call = f"toolu{next(self._ticks)}"
        self.reply(member, {"type": "tool_use", "id": call, "name": tool, "input": args})
        return call

    def call(self, member, tool, result=None, error=None, shown="Fine.", **args):
        block = {"type": "tool_result", "tool_use_id": self.begin(member, tool, **args)}
        block |= {"content": error or shown, "is_error": bool(error)}
        self.row(member, "user", {"content": [block]}, toolUseResult=error or result or {})

    def wait(self, seconds):
        self._ticks = count(next(self._ticks) + 1000 * seconds, 10)

    def post(self, sender, to, body):
        text = body if isinstance(body, str) else json.dumps(body)
        address = "team-lead" if sender == "lead" else sender
        self.inbox[to].append(
            f'<teammate-message teammate_id="{address}" color="red">\n{text}\n</teammate-message>'
        )

    def wake(self, member):
        self.row(member, "user", {"content": "\n\n".join(["Mail:", *self.inbox.pop(member)])})

    def spawn(self, name, prompt="Go.", **args):
        result = {"status": "teammate_spawned", "name": name, "team_name": "crew", "prompt": prompt}
        result["model"] = args.get("model", "sonnet")
        self.call("lead", "Agent", result, name=name, description="Works.", prompt=prompt, **args)
        self.post("lead", name, prompt)
        self.wake(name)

    def send(self, member, to, message):
        self.call(member, "SendMessage", {"success": True}, to=to, message=message)
        self.post(member, "lead" if to == "team-lead" else to, message)

    def create(self, subject, **args):
        task = {"id": str(next(self._ids)), "subject": subject}
        self.call("lead", "TaskCreate", {"task": task}, subject=subject, **args)
        return task["id"]

    def update(self, member, task, claims=False, **args):
        result = {"success": True, "updatedFields": [*args, *(["owner"] if claims else [])]}
        self.call(member, "TaskUpdate", result, taskId=task, **args)
        if owner := args.get("owner") or (claims and member):
            self.post(member, owner, {"type": "task_assignment", "taskId": task})

    def read(self, member, path, content="x"):
        self.call(
            member,
            "Read",
            {"file": {"content": content}},
            shown=content,
            file_path=f"{self.cwd}/{path}",
        )

    def write(self, member, path, content="x", before=None):
        result = {"type": "create" if before is None else "update", "originalFile": before}
        self.call(member, "Write", result, file_path=f"{self.cwd}/{path}", content=content)

    def stop(self, member, text="Done."):
        """Ends the turn, and any that waiting mail starts."""
        self.reply(member, *_text(text), stop_reason="end_turn")
        self.turn_ends[member].append(len(self.lines[member]))
        if member != "lead":
            self.post(member, "lead", {"type": "idle_notification"})
        if self.inbox[member]:
            self.wake(member)
            self.stop(member, "Nothing new.")

    def dismiss(self, *names):
        """Ends the Lead's turn, and leaves it in a new one that the approvals start."""
        for name in names:
            self.send("lead", name, {"type": "shutdown_request"})
        self.stop("lead")
        for name in names:
            self.wake(name)
            answer = {"type": "shutdown_response", "approve": True}
            self.begin(name, "SendMessage", to="team-lead", message=answer)
            self.post(name, "lead", {"type": "shutdown_approved"})
        self.wake("lead")

    def path(self, member, turn=0):
        project = self.root / "projects" / "-app"
        if member == "lead":
            return project / f"{self.session}.jsonl"
        if self.layout == "panes":
            return project / f"{self.session}-{member}.jsonl"
        name = f"a{member.encode().hex()}{turn}" if self.layout == "legacy" else f"a{member}-0f"
        return project / self.session / "subagents" / f"agent-{name}.jsonl"

    def save(self):
        for member, lines in self.lines.items():
            is_per_turn = self.layout == "legacy" and member != "lead"
            for turn, end in enumerate([None, *(self.turn_ends[member] if is_per_turn else ())]):
                path = self.path(member, turn)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b"".join(lines[:end]))
                if path.parent.name == "subagents":
                    path.with_suffix(".meta.json").write_text(json.dumps({"agentType": member}))
        return self.root


def dsh_team(root, stray=None, **options):
    """`ada` does a task, and the Lead checks it. She also writes `stray`, if that is given."""
    log = DshLog(root, **options)
    task = log.create("Parser", ["src"])
    log.spawn("ada")
    log.stop("lead")
    log.update("ada", task, "claim")
    for path in filter(None, ["src/a.py", stray]):
        log.write("ada", path, "SECRET = 1")
    log.update("ada", task, "complete")
    log.send("ada", "lead", "It is done.")
    log.stop("ada")
    for path in filter(None, ["src/a.py", stray]):
        log.read("lead", path, "SECRET = 1")
    log.stop("lead")
    return log


def claude_team(root, layout="in-process", **options):
    """`ada` does a task, and then `bob` reviews it."""
    log = ClaudeLog(root, layout, **options)
    work, review = log.create("Parser"), log.create("Review")
    log.update("lead", review, addBlockedBy=[work])
    for name, task, act in (("ada", work, log.write), ("bob", review, log.read)):
        log.spawn(name)
        log.stop("lead")
        log.update(name, task, claims=True, status="in_progress")
        act(name, "src/a.py", "SECRET = 1")
        log.update(name, task, status="completed")
        log.send(name, "team-lead", "It is done.")
        log.stop(name)
        log.wake("lead")
    log.dismiss("ada", "bob")
    log.stop("lead")
    return log
