// The words around the drawings: the run's heading, its findings, and the selected step.

function duration(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

// A log may give times since 1970, and none at all for what it declares at its start.
const DAY = 86_400_000;
function timeAt(run, row) {
  const start = run.steps.find((step) => step.time)?.time;
  return duration(run.steps[row].time - (start > DAY ? start : 0));
}

function showSummary(run, onPick) {
  const unread = run.mail.filter((mail) => mail.read === null).length;
  const sizes = [
    count(run.members.length - 1, "member"),
    count(run.steps.length, "step"),
    count(run.mail.length, "message") + (unread ? ` (${unread} never read)` : ""),
    count(run.findings.length, "finding"),
  ];
  const test = run.test?.test !== run.name && run.test?.test;
  const facts = [test, run.host, ...(run.steps.length ? sizes : [])];
  const isExcused = run.verdict === "pass" && worst(run.findings) === "error";
  const notes = [
    ...run.notes,
    isExcused && "The run passes because it expects or tolerates these errors.",
  ];
  document.title = `${run.verdict}: ${run.name}`;
  $("verdict").dataset.verdict = run.verdict;
  show($("verdict"), run.verdict);
  show($("name"), run.name);
  show($("facts"), facts.filter(Boolean).join(" · "));
  showTest(run.test);
  show(
    $("notes"),
    notes.filter(Boolean).map((note) => html("li", {}, note)),
  );
  const option = (finding, index) =>
    html(
      "li",
      { id: `finding-${index}`, role: "option", onclick: () => onPick(index) },
      html("span", { class: `pill ${finding.severity}` }, finding.severity),
      html("b", {}, finding.rule),
      html("span", { class: "label" }, finding.message),
      html("span", { class: "muted" }, `step ${run.steps[finding.row].step}`),
    );
  show($("findings"), run.findings.map(option));
}

/** How pytest says that the run's test ended, unless it simply passed. */
function showTest({ outcome = "passed", reason } = {}) {
  $("test").hidden = outcome === "passed";
  $("test").dataset.verdict = outcome === "failed" ? "fail" : outcome;
  show($("test"), html("b", {}, `pytest: ${outcome}`), reason && `\n${reason}`);
}

function showStep(run, row, onPick) {
  const step = run.steps[row];
  if (!step) return show($("step"), html("h2", {}, "Nothing happened in this run."));
  const link = (to) =>
    html(
      "button",
      { type: "button", class: "link", onclick: () => onPick(to) },
      `step ${run.steps[to].step}`,
    );
  const place = (to) => (to === row ? "here" : ["at ", link(to)]);
  const finding = ({ rule, severity, message, causes, fix }) =>
    html(
      "div",
      { class: `finding ${severity}` },
      html("h3", {}, `${severity}: ${rule}`),
      html("p", {}, message),
      causes.map((cause) =>
        html("p", {}, html("b", {}, "Cause "), cause.note, ", ", place(cause.row)),
      ),
      fix && html("p", {}, html("b", {}, "Fix "), fix),
    );
  const letter = ({ kind, from, to, sent, read, text }) =>
    html(
      "div",
      { class: "letter" },
      html("b", {}, `${run.members[from]} → ${run.members[to]}`),
      html(
        "span",
        { class: "muted" },
        ` ${kind}, `,
        sent === null ? "sending not recorded" : ["sent ", place(sent)],
        ", ",
      ),
      read === null
        ? html("b", { class: "unread" }, "never read")
        : html("span", { class: "muted" }, "read ", place(read)),
      text && html("p", {}, text),
    );
  show(
    $("step"),
    html(
      "h2",
      {},
      `Step ${step.step} `,
      html("span", { class: "muted" }, `after ${timeAt(run, row)}`),
    ),
    html(
      "p",
      { class: "move" },
      html("b", { style: { color: colourOf(step.lane) } }, run.members[step.lane]),
      " ",
      step.label,
    ),
    step.source && html("p", { class: "source muted" }, step.source),
    run.findings.filter((one) => one.row === row).map(finding),
    run.mail.filter(({ sent, read }) => sent === row || read === row).map(letter),
    html(
      "ul",
      { class: "muted" },
      step.effects.map((effect) => html("li", {}, effect)),
    ),
  );
  $("step").scrollTop = 0;
}
