"""Short ways to write Claude Code steps."""

from pytest_agentteams import events as ev
from pytest_agentteams import new_team


class Crew:
    def __init__(self, *teammates, host="claude-code", **keys):
        self.team = new_team(host=host, **keys)
        if host.endswith("177"):
            self.call("lead", "TeamCreate", team_name="crew")
        for name in teammates:
            self.spawn(name)

    def call(self, by, tool, **args):
        return self.team.call(by, tool, args)

    def spawn(self, name, **args):
        return self.call("lead", "Agent", name=name, description="Helps.", prompt="Help.", **args)

    def create(self, count=1):
        for _ in range(count):
            self.call("lead", "TaskCreate", subject="Item", description="Details.")

    def update(self, by, task="1", **args):
        return self.call(by, "TaskUpdate", taskId=task, **args)

    def tasks(self):
        return self.call("lead", "TaskList").result["tasks"]

    def send(self, by, to, message="Hello."):
        return self.call(by, "SendMessage", to=to, message=message, summary="note")

    def ask_to_leave(self, name):
        return self.send("lead", name, {"type": "shutdown_request"}).result["request_id"]

    def approve(self, name, request):
        answer = {"type": "shutdown_response", "request_id": request, "approve": True}
        return self.send(name, "team-lead", answer)

    def read(self, by, path="a.txt"):
        return self.call(by, "Read", file_path=path)

    def write(self, by, text, path="a.txt"):
        return self.call(by, "Write", file_path=path, content=text)

    def edit(self, by, old, new, path="a.txt"):
        return self.call(by, "Edit", file_path=path, old_string=old, new_string=new)

    def next_turn(self, name):
        """End a turn, and give the text or frame type of each item that starts the next."""
        self.team.say(name, "Done.")
        start = len(self.team.events)
        self.call(name, "TaskList")
        mail = [one.mail for one in self.team.events[start:] if isinstance(one, ev.MailRead)]
        return [one.frame["type"] if one.frame else one.text for one in mail]
