"""A Claude Code board written from the host's description and recordings, apart from ours."""

TEXT = dict.fromkeys(["subject", "description", "activeForm"], str)
SCHEMAS = {
    "TaskCreate": {**TEXT, "metadata": dict},
    "TaskGet": {"taskId": str},
    "TaskList": {},
    "TaskUpdate": {
        "taskId": str,
        **TEXT,
        "owner": str,
        "metadata": dict,
        "status": str,
        "addBlocks": list,
        "addBlockedBy": list,
    },
}
STATUSES = ["pending", "in_progress", "completed", "deleted"]
REFUSED = {"ok": False, "code": None}


def fits(tool, args):
    schema = SCHEMAS[tool]
    lists = [value for value in args.values() if isinstance(value, list)]
    return (
        all(isinstance(value, schema.get(key, ())) for key, value in args.items())
        and all(isinstance(item, str) for items in lists for item in items)
        and args.get("status", "pending") in STATUSES
        and ("taskId" in args or "taskId" not in schema)
    )


class Board:
    def __init__(self, members, limits):
        self.lead = members[0]
        self.tasks = {}
        self.edges = []  # (blocker, blocked), oldest first
        self.made = 0

    def call(self, actor, tool, args):
        if tool == "TaskCreate":
            args = {key: args[key] for key in args if key in SCHEMAS[tool]}
            for key in ("activeForm", "metadata"):
                if not isinstance(args.get(key), SCHEMAS[tool][key]):
                    args.pop(key, None)
        if not fits(tool, args):
            return REFUSED
        result = getattr(self, tool.removeprefix("Task").lower())(actor, args)
        return REFUSED if result is None else {"ok": True, "result": result}

    def open_blockers(self, task_id):
        blockers = [blocker for blocker, blocked in self.edges if blocked == task_id]
        return [one for one in blockers if self.tasks[one]["status"] != "completed"]

    def show(self, task, *keys):
        shown = {key: task[key] for key in ("id", "subject", "status", *keys) if key in task}
        return shown | {"blockedBy": self.open_blockers(task["id"])}

    def create(self, actor, args):
        if "subject" not in args and "description" not in args:
            return None
        self.made += 1
        subject = args.get("subject", args.get("description"))
        task = {"id": str(self.made), "subject": subject}
        task["description"] = args.get("description", subject)
        self.tasks[task["id"]] = {**args, **task, "status": "pending"}
        return {"task": task}

    def get(self, actor, args):
        task = self.tasks.get(args["taskId"])
        blocks = [blocked for blocker, blocked in self.edges if blocker == args["taskId"]]
        return {"task": task and self.show(task, "description") | {"blocks": blocks}}

    def list(self, actor, args):
        return {"tasks": [self.show(task, "owner") for task in self.tasks.values()]}

    def update(self, actor, args):
        task_id = args["taskId"]
        if task_id not in self.tasks:
            return None
        task = self.tasks[task_id]
        was = task["status"]
        result = {"success": True, "taskId": task_id}
        if args.get("status", was) != was:
            result["statusChange"] = {"from": was, "to": args["status"]}
        if args.get("status") == "deleted":
            del self.tasks[task_id]
            self.edges = [edge for edge in self.edges if task_id not in edge]
            return result | {"updatedFields": ["deleted"]}
        if args.get("status") == "in_progress" and actor != self.lead and not task.get("owner"):
            args = {"owner": actor, **args}
        fields = [
            key
            for key in (*TEXT, "owner", "metadata", "status")
            if key in args and (key == "metadata" or args[key] != task.get(key))
        ]
        task.update({key: args[key] for key in fields})
        starts = "status" in fields and task["status"] == "in_progress"
        taken = "owner" in fields and task["owner"] and task["status"] != "completed"
        if (starts or taken) and self.open_blockers(task_id):
            result["openBlockers"] = self.open_blockers(task_id)
        for key, field in (("addBlocks", "blocks"), ("addBlockedBy", "blockedBy")):
            for other in args.get(key, []):
                edge = (task_id, other) if field == "blocks" else (other, task_id)
                if other not in self.tasks:
                    result["error"] = "a task is missing"
                elif edge not in self.edges:
                    self.edges.append(edge)
                    fields += [field] * (field not in fields)
        return result | {"updatedFields": fields}
