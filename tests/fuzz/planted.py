"""One-line bugs for the boards in this folder. Each is a piece of source and its replacement."""

# ruff: noqa: E501

from functools import cache
from pathlib import Path

import pytest

from pytest_agentteams import BoardFailure, fuzz_board

_STALE = 'if args["expected_revision"] != task["revision"]:'
_FULL = "if len(self.live()) >= self.cap:"
_RIGHTS = 'action not in ("claim", "reassign") and actor not in (self.lead, task["ownerName"])'
_BUMP = 'revision=task["revision"] + 1'
_BLOCKED = 'if any(self.tasks[other]["status"] != "completed" for other in task["blockedBy"]):'
_DEPENDENTS = 'in other["blockedBy"] for other in self.live())'
_OWNER = 'owner = args.get("owner", "").strip(SPACE)'
_CLAIMED = 'if task["ownerName"] not in (None, actor):'
_RIVALS = "for other in self.tasks.values()\n"
_PAGE = "rows[cursor : cursor + limit]"

DSH = {
    # The order of checks.
    "deleted-before-stale": (_STALE, _STALE[:-1] + ' and task["status"] != "deleted":'),
    "text-before-cap": (_FULL, 'if clean_text(args["subject"], 200) and ' + _FULL[3:]),
    "blocked-before-claimed": (
        _CLAIMED,
        _CLAIMED[:-1] + ' and all(self.tasks[b]["status"] == "completed" for b in task["blockedBy"]):',
    ),
    "transition-before-lead": ("if actor != self.lead:", 'if actor != self.lead and task["status"] != "completed":'),
    "member-before-blocked": (_BLOCKED, _BLOCKED[:-1] + " and owner in self.members:"),
    "blocked-before-blank-owner": ("if not owner:", "if not owner and not " + _BLOCKED[3:]),
    "itself-before-other-blockers": ("if other == itself:", "if itself in ids:"),
    "repeats-before-other-blockers": ("if other in ids[:place]:", "if len(set(ids)) < len(ids):"),
    "cycle-before-blockers": (
        'ids = self.blockers(args["blocked_by"], task["id"])',
        'ids = [task["id"]] if self.leads_to([b for b in args["blocked_by"] if b in self.tasks and b != task["id"]], task["id"]) else self.blockers(args["blocked_by"], task["id"])',
    ),
    "scopes-before-blockers": ('"status": "pending",\n', '"status": "pending", "writeScopes": clean_scopes(args.get("write_scopes", [])),\n'),
    "scopes-before-description": ('if "description" in args:', 'if "description" in args and [clean_scopes(args.get("write_scopes", []))]:'),
    "empty-edit-before-rights": (_RIGHTS, _RIGHTS + ' and (action != "edit" or args.keys() & FIELDS)'),
    # Text.
    "code-points": ('len(text.encode("utf-16-le", "surrogatepass")) // 2', "len(text)"),
    "utf-8-bytes": ('len(text.encode("utf-16-le", "surrogatepass")) // 2', "len(text.encode())"),
    "python-strip": ("text = text.strip(SPACE)", "text = text.strip()"),
    "keeps-bom": ('\\u3000\\ufeff"', '\\u3000"'),
    "strips-next-line": ('\\u3000\\ufeff"', '\\u3000\\ufeff\\x85"'),
    "keeps-a-thin-space": ("\\u2009", ""),
    "longest-refused": ("0 < units <= most", "0 < units < most"),
    "edit-description-one-over": ('= clean_text(args["description"], 16384)', '= clean_text(args["description"], 16385)'),
    "edit-subject-untrimmed": ('= clean_text(args["subject"], 200)', '= clean_text(args["subject"], 200) and args["subject"]'),
    "empty-subject-ignored": ('if "subject" in args:', 'if args.get("subject"):'),
    "owner-untrimmed": (_OWNER, 'owner = args.get("owner", "")'),
    "owner-python-strip": (_OWNER, 'owner = args.get("owner", "").strip()'),
    "owner-any-case": (_OWNER, _OWNER + ".lower()"),
    # Scopes.
    "every-leading-dot": ('scope.removeprefix("./")', 're.sub(r"^(\\./)+", "", scope)'),
    "one-trailing-slash": ('scope.rstrip("/")', 'scope.removesuffix("/")'),
    "one-backslash": ('given.replace("\\\\", "/")', 'given.replace("\\\\", "/", 1)'),
    "upper-case-drives": ("[A-Za-z]:", "[A-Z]:"),
    "any-colon": ('re.match("[A-Za-z]:", scope)', '":" in scope'),
    "dot-segment": ('{"", ".", ".."}', '{"", ".."}'),
    "dedupes-raw": ("if scope not in kept:", "if given not in kept:"),
    "sorts-scopes": ("return kept", "return sorted(kept)"),
    "cannot-clear-scopes": ('if "write_scopes" in args:', 'if args.get("write_scopes"):'),
    # Warnings.
    "string-prefix": ('one.startswith(other + "/")', "one.startswith(other)"),
    "parents-only": (' or other.startswith(one + "/")', ""),
    "overlap-any-case": ("overlap(a, b) for", "overlap(a.lower(), b.lower()) for"),
    "overlap-globs": ("overlap(a, b) for", 'overlap(a.removesuffix("/**"), b) for'),
    "warnings-as-text": ("for rival in rivals]", "for rival in sorted(rivals)]"),
    "warnings-reversed": (_RIVALS, "for other in reversed(self.tasks.values())\n"),
    "three-warnings": ("for rival in rivals]", "for rival in rivals[:3]]"),
    "tombstones-unwarned": ("if other is not task", 'if other is not task and task["status"] != "deleted"'),
    # Lists.
    "default-page-100": ('"limit", 50', '"limit", 100'),
    "default-page-49": ('"limit", 50', '"limit", 49'),
    "page-of-101": ("limit <= 100", "limit <= 101"),
    "page-cut-at-99": (_PAGE, "rows[cursor : cursor + min(limit, 99)]"),
    "cursor-at-the-end": ("cursor + limit < len(rows)", "cursor + limit <= len(rows)"),
    "cursor-ignores-filters": ("cursor + limit < len(rows)", "cursor + limit < len(self.live())"),
    "next-cursor-is-limit": ('page["nextCursor"] = cursor + limit', 'page["nextCursor"] = limit'),
    "not-ready-ignored": ('if "ready" in args:', 'if args.get("ready"):'),
    "filter-owner-trimmed": ('== args["owner"]]', '== args["owner"].strip()]'),
    "lists-tombstones": ("rows = self.live()", "rows = list(self.tasks.values())"),
    # Tombstones and the cap.
    "tombstones-count": (_FULL, "if len(self.tasks) >= self.cap:"),
    "completed-are-free": (_FULL, 'if sum(t["status"] != "completed" for t in self.live()) >= self.cap:'),
    "one-over-the-cap": (_FULL, "if len(self.live()) > self.cap:"),
    "ids-reused": ("len(self.tasks) + 1", "len(self.live()) + 1"),
    "delete-drops-owner": ('{"status": "deleted"}', '{"status": "deleted", "ownerName": None}'),
    "delete-drops-blockers": ('{"status": "deleted"}', '{"status": "deleted", "blockedBy": []}'),
    "deleted-blocker-taken": ('self.find(other)["status"] == "deleted"', "not self.find(other)"),
    "tombstones-editable": ('if task["status"] == "deleted":', 'if task["status"] == "deleted" and action != "edit":'),
    # The graph.
    "cycles-up-to-2": ("if other in seen:", "if other in seen or depth > 1:"),
    "cycles-up-to-8": ("if other in seen:", "if other in seen or depth > 7:"),
    "cycles-up-to-32": ("if other in seen:", "if other in seen or depth > 31:"),
    "diamond-is-a-cycle": ("if other == goal:", "if other == goal or (other in seen and other not in ids and depth > 2):"),
    "search-stops-at-a-diamond": ("                continue", "                break"),
    "cycles-skip-completed": ("if other in seen:", 'if other in seen or self.tasks[other]["status"] == "completed":'),
    "follows-first-blocker": ('self.tasks[other]["blockedBy"]]', 'self.tasks[other]["blockedBy"][:1]]'),
    "completed-dependents-ignored": (_DEPENDENTS, _DEPENDENTS[:-1] + ' if other["status"] != "completed")'),
    "deleted-dependents-count": (_DEPENDENTS, 'in other["blockedBy"] for other in self.tasks.values())'),
    "any-blocker-readies": ("done = all(", 'done = not task["blockedBy"] or any('),
    "ready-is-transitive": ('done = all(self.tasks[other]["status"] == "completed"', 'done = all(self.ready(self.tasks[other] | {"status": "pending"}) and self.tasks[other]["status"] == "completed"'),
    "complete-checks-blockers": ('return {"status": "completed"}', 'return self.claim(actor, task | {"status": "pending", "ownerName": None}, args) and {"status": "completed"}'),
    "sorts-blockers": ("return list(ids)", "return sorted(ids)"),
    "cannot-clear-blockers": ('if "blocked_by" not in args:', 'if not args.get("blocked_by"):'),
    "reassign-ignores-blockers": (_BLOCKED, "if False:"),
    # Revisions and rights.
    "no-op-keeps-revision": (_BUMP, 'revision=task["revision"] + (task | changes != task)'),
    "no-op-links-keep-revision": (_BUMP, 'revision=task["revision"] + (changes != {"blockedBy": task["blockedBy"]})'),
    "future-revision-taken": (_STALE, 'if args["expected_revision"] < task["revision"]:'),
    "revision-0-forces": (_STALE, 'if args["expected_revision"] not in (0, task["revision"]):'),
    "refused-edit-keeps-subject": ('changes["subject"] = ', 'changes["subject"] = task["subject"] = '),
    "anyone-edits-unowned": (_RIGHTS, _RIGHTS + ' and task["ownerName"]'),
    "lead-by-prefix": ("if actor != self.lead:", "if not actor.startswith(self.lead):"),
    "lead-steals": (_CLAIMED, _CLAIMED[:-1] + " and actor != self.lead:"),
    "reopen-keeps-owner": ('{"ownerName": None, "status": "pending"}', '{"status": "pending"}'),
    # The schema.
    "true-is-an-integer": ("if isinstance(value, bool):", "if False:"),
    "whole-float-refused": ("isinstance(value, float) and value.is_integer()", "False"),
    "null-is-absent": ("for key in args if key in checks)", "for key in args if key in checks and (args[key] is not None or key in required))"),
    "unknown-keys-refused": ("if missing or", "if missing or args.keys() - checks.keys() or"),
    "items-unchecked": ("all(map(is_text, value))", "all(map(is_text, value[:1]))"),
    "lists-deleted-status": ("value in STATUSES", 'value in [*STATUSES, "deleted"]'),
    "ready-takes-1": ("lambda value: isinstance(value, bool)", "lambda value: value in (True, False)"),
    "bad-limit-has-a-code": ("raise NoError(None)", 'raise no("INVALID_ARGUMENT")'),
}  # fmt: skip

CLAUDE_CODE = {
    "ids-reused": ("self.made += 1", "self.made = max(map(int, self.tasks), default=0) + 1"),
    "blocked-start-refused": ("if task_id not in self.tasks:", 'if task_id not in self.tasks or (args.get("status") == "in_progress" and self.open_blockers(task_id)):'),
    "completed-unlisted": ("for task in self.tasks.values()]", 'for task in self.tasks.values() if task["status"] != "completed"]'),
    "description-unchanged": ("for key in fields})", 'for key in fields if key != "description"})'),
    "lead-claims": (" and actor != self.lead", ""),
    "finished-blockers-shown": (' if self.tasks[one]["status"] != "completed"]', "]"),
    "self-edge-has-one-end": ('if blocker == args["taskId"]]', 'if blocker == args["taskId"] != blocked]'),
    "same-metadata-unlisted": ('key == "metadata" or ', ""),
    "missing-edge-unreported": ('result["error"] = "a task is missing"', "pass"),
    "create-refuses-strays": ('if tool == "TaskCreate":', "if False:"),
}  # fmt: skip

_HOSTS = {"dsh": ("sheet_board.py", DSH), "claude-code": ("lax_board.py", CLAUDE_CODE)}
BUGS = [(host, bug) for host, (_, bugs) in _HOSTS.items() for bug in bugs]


@cache
def planted(host, bug):
    """The board's class, with this bug in it."""
    name, bugs = _HOSTS[host]
    path = Path(__file__).with_name(name)
    source, (old, new) = path.read_text(), bugs[bug]
    assert source.count(old) == 1, f"{bug} matches {source.count(old)} places"
    module = {}
    exec(compile(source.replace(old, new), path, "exec"), module)
    return module["Board"]


def failure_of(host, board, **options):
    with pytest.raises(BoardFailure) as caught:
        fuzz_board(host, board, **options)
    return caught.value
