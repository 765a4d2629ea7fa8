// The selection as an address, which a link keeps and the browser's history follows.
//
// A link may be opened on a later report at the same place. So it names a run and a finding by
// keys that do not depend on their order, and carries the run's version to tell when it is stale.

function addressOf({ run, row, finding, task }) {
  const address = new URLSearchParams({ run: run.key });
  if (run.occurrence > 1) address.set("n", run.occurrence);
  if (run.steps[row]) address.set("step", run.steps[row].step);
  if (finding) address.set("finding", `${finding.key}.${finding.step}`);
  if (task) address.set("task", task);
  address.set("v", run.version);
  return `#${address}`;
}

/** What an address selects, as far as this report has it. `stale` says what does not fit. */
function readAddress(hash, runs) {
  const address = new URLSearchParams(hash.slice(1));
  if (!address.has("run")) return {};
  const [, findingKey, findingStep] = address.get("finding")?.match(/^(.*)\.(\d+)$/) ?? [];
  const isLinked = (finding) => finding.key === findingKey;

  // One test can have several runs, such as the failures that a search found.
  const ofTest = runs.filter((run) => run.key === address.get("run"));
  const named = ofTest[(address.get("n") ?? 1) - 1];
  const run =
    [named, ...ofTest].find((run) => run?.findings.some(isLinked)) ??
    named ??
    runs[address.get("run") - 1]; // a run's number will do as well
  if (!run) return { stale: "This link is stale: its run is not in this report." };

  const matches = run.findings.filter(isLinked);
  const finding = matches.find(({ step }) => step === Number(findingStep)) ?? matches[0];
  const task = run.changes.find(({ id }) => id === address.get("task"))?.id;
  if (address.has("finding") && !finding) {
    const rule = address.get("finding").split(".")[0];
    return { run, task, stale: `This link is stale: its ${rule} finding is not in this run.` };
  }
  if (address.has("v") && address.get("v") !== run.version) {
    const stale = finding
      ? "The run has changed since this link was made. It still has this finding."
      : "This link is stale: the run has changed, so its steps are not the same.";
    return { run, finding, task, stale };
  }
  if (!address.has("step")) return { run, finding, task };
  const row = run.steps.findIndex(({ step }) => `${step}` === address.get("step"));
  if (row < 0) return { run, task, stale: "This link is stale: its step is not in this run." };
  return { run, row, finding, task };
}

/** A jump makes an entry in the history. Any other move updates the entry that we are on. */
class Trail {
  constructor(onTravel) {
    addEventListener("hashchange", () => {
      this.unsaved = undefined;
      onTravel();
    });
    // Browsers limit how often the address may change, and a held key would pass that limit.
    addEventListener("keydown", (event) => (this.isKeyHeld = event.repeat), { capture: true });
    addEventListener("keyup", () => (this.isKeyHeld = false));
    addEventListener("blur", () => (this.isKeyHeld = false));
  }

  move(address) {
    this.unsaved = address;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), 200);
  }

  jump(address) {
    if (this.isKeyHeld) return this.move(address);
    this.save();
    if (address !== location.hash) history.pushState(null, "", address);
  }

  save() {
    if (this.unsaved) history.replaceState(null, "", this.unsaved);
    this.unsaved = undefined;
  }
}
