// The words above the drawings: what the run is, where it came from, its cost and its findings.

function showSummary(run, onFinding, onRow) {
  const unread = run.mail.filter((mail) => mail.unread).length;
  const sizes = [
    count(run.members.filter((name) => name !== "(host)").length - 1, "member"),
    count(run.steps.length, "step"),
    count(run.mail.length, "message") + (unread ? ` (${unread} never read)` : ""),
    count(run.findings.length, "finding"),
  ];
  document.title = `${run.verdict}: ${nameOf(run)}`;
  $("verdict").dataset.verdict = run.verdict;
  show($("verdict"), run.verdict);
  show($("name"), nameOf(run));
  show($("title"), run.title);
  show($("facts"), dotted([run.host, ...(run.steps.length ? sizes : [])]));
  showOrigin(run);
  showBill(run.bill);
  // Where a search has several failures, the test's reason is that of the first alone.
  showTest(run.part && run.verdict === "fail" ? undefined : run.test);
  showNotes(run, onRow);
  showFindings(run, onFinding);
}

function showOrigin({ name, file, test, replay }) {
  const entries = { File: file, Test: test?.test !== name && test?.test, Replay: replay };
  const entry = ([term, text]) =>
    text && html("div", {}, html("dt", {}, term), html("dd", { title: text }, text));
  show($("origin"), Object.entries(entries).map(entry));
}

function showBill(bill) {
  $("bill").hidden = !bill;
  show($("bill-headline"), bill?.headline);
  show($("bill-text"), bill?.text);
}

/** How pytest says that the run's test ended, unless it simply passed. */
function showTest({ outcome = "passed", reason } = {}) {
  $("test").hidden = outcome === "passed";
  $("test").dataset.verdict = outcome === "failed" ? "fail" : outcome;
  show($("test"), html("b", {}, `pytest: ${outcome}`), reason && `\n${reason}`);
}

function showNotes(run, onRow) {
  const isExcused = run.verdict === "pass" && run.findings.some(isError);
  const injected = ({ name, lane, row }) => [
    html("span", { class: "pill fault" }, "injected"),
    ` ${name}, for ${run.members[lane]} at `,
    stepLink(run, row, onRow),
  ];
  const notes = [
    ...run.notes,
    isExcused && "The run passes because it expects or tolerates these errors.",
    ...run.faults.map(injected),
  ];
  show(
    $("notes"),
    notes.filter(Boolean).map((note) => html("li", {}, note)),
  );
}

function showFindings(run, onFinding) {
  const option = (finding, index) =>
    html(
      "li",
      { id: `finding-${index}`, role: "option", onclick: () => onFinding(index) },
      html("span", { class: `pill ${finding.severity}` }, finding.severity),
      html("b", {}, finding.rule),
      html("span", { class: "label", title: finding.message }, finding.message),
      html(
        "span",
        { class: "muted" },
        dotted([
          finding.wasted && `${rounded(finding.wasted)} tokens`,
          finding.skill !== null && `line ${run.skill_lines[finding.skill].line}`,
          finding.row !== null && `step ${finding.step}`,
        ]),
      ),
    );
  show($("findings"), run.findings.map(option));
}
