"""Short ways to write DSH steps. Revisions are filled in, so that a story reads as one."""

from pytest_agentteams import new_team


class Story:
    def __init__(self, *teammates, **keys):
        self.team = new_team(host="dsh", **keys)
        for name in teammates:
            self.spawn(name)

    def call(self, by, tool, **args):
        return self.team.call(by, tool, args)

    def spawn(self, name, prompt="Help.", **args):
        return self.call(
            "lead", "spawn_teammate", name=name, description="Helps.", prompt=prompt, **args
        )

    def create(self, *scopes, after=(), by="lead", **args):
        args = {"subject": "Item", "description": "Details.", **args}
        return self.call(
            by, "team_task_create", write_scopes=list(scopes), blocked_by=list(after), **args
        )

    def update(self, by, action, task="task-1", **args):
        known = self.team.board.get(task)
        args = {"expected_revision": known.revision if known else 1, **args}
        return self.call(by, "team_task_update", task_id=task, action=action, **args)

    def take(self, by, *scopes, after=()):
        task = self.create(*scopes, after=after).result["id"]
        return self.update(by, "claim", task)

    def send(self, by, to, text="Hello."):
        return self.call(by, "send_message", target=to, message=text)

    def read(self, by, path, **args):
        return self.call(by, "read", file_path=path, **args)

    def write(self, by, path, text="new\n"):
        """Reads first, as the host demands."""
        self.read(by, path)
        return self.call(by, "write", file_path=path, content=text)

    def bash(self, by, command):
        return self.call(by, "bash", description="Run.", command=command)

    def rest(self):
        """Everyone stops, the Lead last."""
        while self.team.running:
            self.team.say(self.team.running[-1], "Done.")
