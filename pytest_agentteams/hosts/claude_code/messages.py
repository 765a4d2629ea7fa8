"""SendMessage: text, the shutdown handshake, and answers to plans."""

import json
from collections.abc import Mapping

from ...core.events import LEAD, Mail, MailKind, MailSent, Reason
from ..toolkit import Args, View, error
from .catalogue import FORMS, LEAD_ADDRESS
from .names import address
from .plans import PlanningTeam
from .refusals import Phrase, SoftError

_PROTOCOL = ("shutdown_", "plan_approval_", "permission_", "mode_set_")


class Messenger(PlanningTeam):
    """A team with the SendMessage tool."""

    def send(self, actor: str, args: Args) -> View:
        to, message = args["to"], args["message"]
        if not to.strip():
            raise error("to must not be empty")
        if to == "*" or "@" in to:
            raise error("to must be one bare name: there are no broadcasts, and no other teams")
        if isinstance(message, str):
            return self._send_text(actor, to, message, args.get("summary"))
        form = FORMS.get(str(message.get("type"))) if isinstance(message, Mapping) else None
        if form is None:
            raise error(f"message must be text, or an object whose type is {' or '.join(FORMS)}")
        if problems := "; ".join(form.problems(message)):
            raise error(f"the message is invalid: {problems}")
        match form.name:
            case "shutdown_request":
                return self._request_shutdown(actor, to, message)
            case "shutdown_response":
                return self._answer_shutdown(actor, to, message)
        return self._answer_plan(actor, to, message)

    def named(self, to: str) -> str | None:
        """The member at an address, even one that has left. Case is ignored."""
        if to in self.members:
            return to
        wanted = to.lower()
        if wanted in (LEAD_ADDRESS, "main"):
            return LEAD
        return next((name for name in self.members if name.lower() == wanted), None)

    def _reach(self, to: str) -> str:
        """The recipient of a frame, which revives nobody."""
        name = self.named(to)
        if name is None or not (name == LEAD or self.is_teammate(name)):
            raise _unreachable(to)
        return name

    def _send_text(self, actor: str, to: str, text: str, summary: str | None) -> View:
        if not text.strip():
            raise error("message must not be empty")
        if _is_frame(text):
            raise error("a protocol frame has to be sent as an object, and not as text")
        name = self.named(to)
        if name is None:
            raise _unreachable(to)
        mail = Mail(MailKind.MESSAGE, actor, name, text)
        summary = summary or text.split("\n")[0]
        self._remember_peer_message(mail, summary)
        if not self.is_present(name):
            self.join(name, self.members[name])
            self.post(mail)
            sentence = f"{name} was not running, and has been resumed with your message."
            return {"success": True, "message": sentence, "pin": {"name": name}}
        if name == LEAD and to.lower() == "main":
            self.post_urgently(mail)
        else:
            self.post(mail)
        if self.seats[name].is_subagent:
            return {"success": True, "message": f"{name} will read it soon.", "pin": {"name": name}}
        receipt = self._receipt(mail, summary) | {"msg_id": f"msg-{next(self.message_ids)}"}
        if actor != LEAD and name != LEAD and self.members[name].spawned_by == actor:
            del receipt["routing"]
            receipt["pin"] = {"name": name}
        return receipt

    def _remember_peer_message(self, mail: Mail, summary: str) -> None:
        if LEAD not in (mail.sender, mail.to):
            self.members[mail.sender].last_peer_message = f"[to {mail.to}] {summary}"

    def _receipt(self, mail: Mail, summary: str) -> View:
        to = address(mail.to)
        return {
            "success": True,
            "message": f"Sent. {to} will read it once its present turn is over.",
            "routing": {
                "sender": address(mail.sender),
                "target": f"@{to}",
                "summary": summary,
                "content": mail.text,
            },
        }

    def _request_shutdown(self, actor: str, to: str, message: Args) -> View:
        name = self._reach(to)
        request = f"request-{next(self.request_ids)}"
        if name in self.members:
            self.members[name].requests.add(request)
        frame = {"type": "shutdown_request", "requestId": request, "from": address(actor)}
        self._send_frame(actor, name, "Please shut down.", frame | _only(message, "reason"))
        return _done(f"Shutdown request {request} was sent.", request) | {"target": address(name)}

    def _answer_shutdown(self, actor: str, to: str, message: Args) -> View:
        request = message["request_id"]
        if to != LEAD_ADDRESS:
            raise error(f'shutdown_response must be sent to "{LEAD_ADDRESS}"')
        is_issued = self._is_issued(actor, request)
        frame = {"requestId": request if is_issued else "[invalid id]", "from": address(actor)}
        if not message["approve"]:
            if not message.get("reason", "").strip():
                raise error("a reason is required to reject a shutdown request")
            frame |= {"type": "shutdown_rejected", "reason": message["reason"]}
            self.notify(actor, LEAD, f"Shutdown rejected: {message['reason']}", frame)
            return _done("Shutdown rejected. You keep running.", request)
        if not is_issued:
            sentence = "No shutdown request with that id has reached you, so you keep running."
            raise SoftError(Reason.NOT_FOUND, sentence, request_id=request)
        self.shut_down(actor, frame | {"type": "shutdown_approved"})
        return _done("Shutdown approved.", request)

    def _is_issued(self, actor: str, request: str) -> bool:
        return actor in self.members and request in self.members[actor].requests

    def _answer_plan(self, actor: str, to: str, message: Args) -> View:
        if actor != LEAD:
            raise error("only the team lead can answer a plan", Reason.FORBIDDEN)
        request, is_approved = message["request_id"], message["approve"]
        text = f"Plan {'approved' if is_approved else 'rejected'}."
        name = self._reach(to)
        if name in self.members and self.members[name].must_plan:
            self.settle_plan(name, request, None if is_approved else message.get("feedback", ""))
            return _done(text, request)  # even if the answer came too late to count
        frame = {"type": "plan_approval_response", "requestId": request, "approved": is_approved}
        self._send_frame(actor, name, text, frame | _only(message, "feedback"))
        return _done(text, request)

    def _send_frame(self, actor: str, name: str, text: str, frame: View) -> None:
        if self.is_present(name):
            self.notify(actor, name, text, frame)
        else:
            self.emit(MailSent(actor, Mail(MailKind.NOTICE, actor, name, text, frame=frame)))


def _only(message: Args, key: str) -> View:
    return {key: message[key]} if key in message else {}


def _done(sentence: str, request: str) -> View:
    return {"success": True, "message": sentence, "request_id": request}


def _unreachable(to: str) -> SoftError:
    return Phrase.UNKNOWN_AGENT.soft_error(f" '{to}' is reachable.")


def _is_frame(text: str) -> bool:
    try:
        frame = json.loads(text) if text.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return False
    return str(frame.get("type")).startswith(_PROTOCOL)
