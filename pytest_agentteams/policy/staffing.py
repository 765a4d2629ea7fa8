"""How the Lead finds a worker for each task, within the host's caps."""

from ..core.agent import Script
from ..core.events import LEAD, Reason
from . import messages
from .moves import Presence
from .notebook import Track
from .planning import Planner

MAX_HANDOVERS = 3
CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP)


class Staffer(Planner):
    def dispatch(self) -> Script[None]:
        waiting = self.notes.next_in_line()
        busy = self.notes.busy() if waiting else set()
        for track in waiting:
            if not track.after or "wake-on-unblock" in self.practices:
                yield from self.staff(track, busy)

    def staff(self, track: Track, busy: set[str | None]) -> Script[None]:
        """Order a ready task from its planned member, a stand-in, any free member or oneself."""
        notes = self.notes
        while (name := self.choose_worker(track, busy)) and notes.has_free_slot:
            if name == LEAD:
                yield from self.do_alone(track)
                return
            send = self.wake if name in notes.roster else self.spawn
            refusal = yield from send(name, self.order(track))
            if refusal is None:
                notes.give(track, name)
                busy.add(name)
                return
            if refusal in CAPS and self.ignores_caps:
                track.dropped = True
                return

    def choose_worker(self, track: Track, busy: set[str | None]) -> str | None:
        """None while the right member is busy. Busy members get no mail: a crash would lose it."""
        notes, job = self.notes, track.job
        if job.by == LEAD or track.handovers >= MAX_HANDOVERS:
            return LEAD
        name = notes.stand_ins.get(job.by, job.by)
        if name in notes.roster and notes.is_usable(name):
            return None if name in busy else name
        if not notes.seats_full:
            if not notes.is_usable(name):
                name = notes.stand_ins[job.by] = notes.unused_name(job.by)
            return name
        barred = self.plan.read_only if job.writes else ()
        able = [one for one in notes.roster if notes.is_usable(one) and one not in barred]
        return next((one for one in able if one not in busy), None) if able else LEAD

    def order(self, track: Track) -> str:
        assert track.card is not None
        scope = ", ".join(track.job.writes) or "nothing; this task is read-only"
        lines = [
            f"Take {self.moves.cite(track.card.id)}.",
            f"{messages.NOTE}you may write {scope}.",
        ]
        if track.decision:
            lines.append(f"{messages.NOTE}the human says: {' '.join(track.decision.split())}")
        return "\n".join(lines)

    def brief_the_rest(self) -> Script[None]:
        """Spawn the members whose work is not ready yet, as long as there is room."""
        notes = self.notes
        for track in notes.open:
            name = track.job.by
            if notes.seats_full or notes.active_cap is not None:
                return
            if track.card and name != LEAD and name not in notes.roster and notes.is_usable(name):
                task = self.moves.cite(track.card.id)
                yield from self.spawn(name, f"{messages.NOTE}{task} is yours once I say so.")

    def spawn(self, name: str, brief: str) -> Script[Reason | None]:
        notes = self.notes
        planned = next((by for by, stand_in in notes.stand_ins.items() if stand_in == name), name)
        if skill := self.plan.skills.get(planned):
            brief = f"{messages.load_first(skill)}\n{brief}"
        refusal = yield from self.moves.spawn(name, "Works from the task board.", brief)
        if refusal is None:
            notes.roster[name] = Presence.RUNNING
            if "greet-after-spawn" in self.practices:
                tasks = " ".join(map(self.moves.cite, self.moves.cited(brief)))
                greeting = f"{messages.NOTE}welcome. Claim, work, complete, report. {tasks}"
                yield from self.moves.tell(name, greeting.rstrip())
        elif refusal in CAPS and self.ignores_caps:
            yield from self.moves.spawn(name, "Works from the task board.", brief)
        elif refusal is Reason.MEMBER_CAP:
            notes.seats_full = True
        else:
            notes.roster[name] = Presence.GONE
            yield from self.learn_from(refusal)
        return refusal

    def wake(self, name: str, text: str) -> Script[Reason | None]:
        refusal = yield from self.moves.tell(name, text)
        if refusal is None:
            self.notes.roster[name] = Presence.RUNNING
        elif refusal is not Reason.ACTIVE_CAP:
            self.notes.write_off(name)
        elif self.ignores_caps:
            yield from self.moves.tell(name, text)
        else:
            yield from self.learn_from(refusal)
        return refusal

    def learn_from(self, refusal: Reason) -> Script[None]:
        """Take however many run just after a refusal as the cap, which can only err low."""
        if refusal is Reason.ACTIVE_CAP:
            roster = yield from self.moves.roster()
            running = {name: state for name, state in roster.items() if state is Presence.RUNNING}
            self.notes.roster |= running  # a peer may have woken one of them
            self.notes.active_cap = max(1, len(running))

    @property
    def ignores_caps(self) -> bool:
        return "respect-caps" not in self.practices

    def do_alone(self, track: Track) -> Script[None]:
        """The last resort, when no teammate can."""
        if (yield from self.change(track, self.moves.claim)):
            yield from self.work(track)
            for path in self.plan.outputs(track.job):
                yield from self.inspect(path)  # or a later job would get the credit for this one
            yield from self.change(track, self.moves.complete)
            self.notes.accept(track)
        else:
            track.dropped = True

    def inspect(self, path: str) -> Script[bool]:
        """Read a file; true if it differs from how the Lead last knew it."""
        text = yield from self.moves.read(path)
        before = self.notes.seen.pop(path, None)
        if text is not None:
            self.notes.seen[path] = text
        return text is not None and (before is None or text.splitlines() != before.splitlines())

    def work(self, track: Track) -> Script[None]:
        for path in self.plan.inputs(track.job):
            yield from self.moves.read(path)
        for path in self.plan.outputs(track.job):
            yield from self.touch(path, track.job)
