// The panel that tells the selected step in words.

function showStep(run, row, selectedFinding, onRow) {
  const place = (to) => (to === row ? "here" : ["at ", stepLink(run, to, onRow)]);
  const findingBox = (finding) => describeFinding(run, finding, finding === selectedFinding, place);
  const step = run.steps[row];
  const hadFocus = $("step").contains(document.activeElement);
  if (selectedFinding?.row === null) {
    show($("step"), html("h2", {}, "About the skill, at no one step"), findingBox(selectedFinding));
  } else if (!step) {
    show($("step"), html("h2", {}, "Nothing happened in this run."));
  } else {
    const spent = run.spending.find((spent) => spent.row === row && spent.lane === step.lane);
    const facts = [`after ${duration(step.time)}`, spent && count(spent.tokens, "token")];
    const member = html("b", { style: { color: colourOf(step.lane) } }, run.members[step.lane]);
    const mail = run.mail.filter(({ sent, read }) => sent === row || read === row);
    const effects = step.effects.map((effect) => html("li", {}, effect));
    show(
      $("step"),
      html("h2", {}, `Step ${step.step} `, html("span", { class: "muted" }, dotted(facts))),
      html("p", { class: "move" }, member, " ", step.label),
      step.source && html("p", { class: "source muted" }, step.source),
      step.skill !== undefined && quoteSkill("Acts on", run.skill_lines[step.skill]),
      run.faults.filter((fault) => fault.row === row).map(describeFault),
      run.findings.filter((finding) => finding.row === row).map(findingBox),
      mail.map((letter) => describeMail(letter, run.members, place)),
      html("ul", { class: "muted" }, effects),
    );
  }
  if (hadFocus) $("step").focus({ preventScroll: true });
  $("step").scrollTop = 0;
  const box = $("step").querySelector(".finding.selected");
  if (box) reveal($("step"), "scrollTop", box.offsetTop, box.offsetHeight, $("step").clientHeight);
}

const paragraph = (term, ...words) => html("p", {}, html("b", {}, `${term} `), words);

function quoteSkill(term, { file, line, text }) {
  const source = html("span", { class: "source" }, `${file}:${line}`);
  return html("div", { class: "skill" }, paragraph(term, source), text && html("q", {}, text));
}

function describeFinding(run, finding, isSelected, place) {
  const { rule, severity, message, skill, details, causes, wasted, fix } = finding;
  return html(
    "div",
    { class: `box finding ${severity} ${isSelected ? "selected" : ""}` },
    html("h3", {}, `${severity}: ${rule}`),
    html("p", {}, message),
    skill !== null && quoteSkill("Skill", run.skill_lines[skill]),
    details.map((detail) => html("p", { class: "detail" }, detail)),
    causes.map((cause) => paragraph("Cause", cause.note, ", ", place(cause.row))),
    wasted && paragraph("Wasted", count(wasted, "token")),
    fix && paragraph("Fix", fix),
  );
}

function describeFault({ name, meaning }) {
  return html(
    "div",
    { class: "box fault" },
    html("h3", {}, `injected: ${name}`),
    html("p", {}, meaning, " The test made this happen, not the team."),
  );
}

function describeMail({ kind, from, to, sent, read, unread, text }, members, place) {
  const sending = sent === null ? "sending not recorded" : ["sent ", place(sent)];
  const noReading = unread ? html("b", { class: "unread" }, "never read") : "reading not recorded";
  const reading = read === null ? noReading : ["read ", place(read)];
  return html(
    "div",
    { class: "box letter" },
    html(
      "p",
      {},
      html("b", {}, `${members[from]} → ${members[to]}`),
      html("span", { class: "muted" }, ` ${kind}, `, sending, ", ", reading),
    ),
    text && html("p", {}, text),
  );
}
