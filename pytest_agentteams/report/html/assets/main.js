// What is selected, and the clicks and keys that change it.
//
// The selection is a run, a row, a finding and a task. Each change goes through `select`, which
// redraws the panels; `move` and `jump` also note it in the browser's history.

const { runs } = JSON.parse($("report").textContent);
let selected = {};

const trail = new Trail(followAddress);
const runList = new RunList(runs, (run) => run === selected.run || jump(opening(run)));
const lanes = new Lanes(moveToRow, jumpToRow);
const board = new Board((task) => move({ task }), jumpToRow);

function select(change) {
  const isNewRun = change.run && change.run !== selected.run;
  selected = { ...selected, ...change };
  const { run, row, finding, task } = selected;
  if (isNewRun) {
    $("run").scrollTop = 0;
    runList.select(run);
    showSummary(run, jumpToFinding, jumpToRow);
    lanes.open(run);
    board.open(run);
  }
  show($("stale"));
  markOption($("findings"), $(`finding-${run.findings.indexOf(finding)}`));
  showStep(run, row, finding, jumpToRow);
  lanes.select(row, finding, task);
  board.select(row, task);
}

function move(change) {
  select(change);
  trail.move(addressOf(selected));
}

function jump(change) {
  select(change);
  trail.jump(addressOf(selected));
}

/** A run opens at its first error, or else its first finding, or else its last step. */
function opening(run, finding = run.findings.find(isError) ?? run.findings[0]) {
  return { run, finding, row: finding?.row ?? run.steps.length - 1, task: undefined };
}

/** The last finding visited stays selected, so that its causes stay marked on the way to them. */
function atRow(wanted) {
  const { run } = selected;
  const row = clamp(0, wanted, run.steps.length - 1);
  const last = selected.finding?.row === null ? undefined : selected.finding;
  const isCited = last && [last, ...last.causes].some((part) => part.row === row);
  const here = run.findings.find((finding) => finding.row === row);
  return { row, finding: isCited ? last : (here ?? last) };
}

function moveToRow(row) {
  move(atRow(row));
  $("timeline").scrollIntoView({ block: "nearest" });
}

function jumpToRow(row) {
  jump(atRow(row));
  bringIntoView();
}

function jumpToFinding(index) {
  const { findings } = selected.run;
  const finding = findings[clamp(0, index, findings.length - 1)];
  if (!finding) return;
  jump({ finding, row: finding.row ?? selected.row });
  bringIntoView();
}

/** In a narrow window, or under a bill, the panels may be below the window's edge. */
function bringIntoView() {
  for (const panel of ["step", "timeline"]) $(panel).scrollIntoView({ block: "nearest" });
}

function nextFinding(direction) {
  const { findings } = selected.run;
  if (selected.finding && [null, selected.row].includes(selected.finding.row)) {
    return jumpToFinding(findings.indexOf(selected.finding) + direction);
  }
  const isAhead = ({ row }) => ((row ?? -1) - selected.row) * direction > 0;
  const index = direction > 0 ? findings.findIndex(isAhead) : findings.findLastIndex(isAhead);
  if (index >= 0) jumpToFinding(index);
}

/** A stale address stays as it came, so that it says the same when the page is loaded again. */
function followAddress() {
  const { run = runList.order[0], row, finding, task, stale } = readAddress(location.hash, runs);
  select({ ...opening(run, finding), task, ...(row !== undefined && { row, finding }) });
  show($("stale"), stale);
  if (stale) return $("stale").scrollIntoView({ block: "nearest" });
  if (row !== undefined) bringIntoView();
  trail.move(addressOf(selected));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function switchBoardSize() {
  const isLarge = $("run").classList.toggle("large-board");
  show($("enlarge"), isLarge ? "Shrink" : "Enlarge");
  select({});
  $("tasks").scrollIntoView({ block: "nearest" });
}

const KEYS = {
  j: () => moveToRow(selected.row + 1),
  k: () => moveToRow(selected.row - 1),
  n: () => nextFinding(1),
  p: () => nextFinding(-1),
  "]": () => runList.move(1),
  "[": () => runList.move(-1),
  "/": () => $("run-filter").focus(),
  f: () => $("task-search").focus(),
  b: switchBoardSize,
  t: switchTheme,
  l: () => $("legend").togglePopover(),
  "?": () => $("keys").togglePopover(),
};

if (runs.length) {
  $("run").hidden = false;
  $("theme").onclick = switchTheme;
  $("enlarge").onclick = switchBoardSize;
  onListKeys($("findings"), (distance) =>
    jumpToFinding(selected.run.findings.indexOf(selected.finding) + distance),
  );
  addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
    if (isShortcut || event.target.matches("input") || !(event.key in KEYS)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  followAddress();
  $("lanes").focus({ preventScroll: true });
}
