// The timeline: a row per step and a lane per member. Only the rows in view are drawn.

const ROW = 28;
const GUTTER = 48; // holds the step numbers
const CLOCK = 64; // holds the times, in a run that has a bill
const LABEL_ROOM = 400;
const LANE = { min: 24, roomy: 44 };
const LANE_WITH_FIGURES = 48;
const LONG_PAUSE = 60_000;
const LETTER = 7.5; // about how wide each letter of a name is
const INBOX = 15; // how far beside a lane its mail waits
const SPARE_ROWS = 6;

// Hues that are far from each other's, and from the red of errors. The user's lane is grey.
const HUES = [258, 165, 315, 65, 215, 125, 285, 350];
function colourOf(lane) {
  const hue = HUES[(lane - 1) % HUES.length];
  return lane ? `light-dark(oklch(0.5 0.13 ${hue}), oklch(0.79 0.11 ${hue}))` : "var(--muted)";
}
const worst = (findings) => (findings.some(isError) ? "error" : "warning");
const middleOf = (row) => (row + 0.5) * ROW;

/** For each lane, its time in turns and its tokens, up to a row. */
function totalsAt({ members, steps, spans, spending }, row) {
  const totals = members.map(() => ({ time: 0, tokens: 0 }));
  for (const spent of spending) if (spent.row <= row) totals[spent.lane].tokens += spent.tokens;
  for (const { kind, lane, start, end } of spans) {
    if (kind !== "turn" || start > row) continue;
    totals[lane].time += steps[Math.min(end ?? row, row)].time - steps[start].time;
  }
  return totals;
}

class Lanes {
  constructor(onMove, onJump) {
    this.pane = $("lanes");
    this.onMove = onMove;
    onViewChange(this.pane, () => this.run && this.draw());
    onListKeys(this.pane, (distance) => {
      const go = Number.isFinite(distance) ? onMove : onJump;
      go(this.row + distance);
    });
    $("overview").onclick = (event) => {
      const { top, height } = $("overview").getBoundingClientRect();
      onJump(Math.floor(((event.clientY - top) / height) * this.run.steps.length));
    };
  }

  open(run) {
    this.run = run;
    this.findings = run.findings.filter((finding) => finding.row !== null);
    this.marks = Map.groupBy(this.findings, (finding) => finding.row);
    this.faults = Map.groupBy(run.faults, (fault) => fault.row);
    this.spending = Map.groupBy(run.spending, (spent) => spent.row);
    this.gutter = GUTTER + (run.bill ? CLOCK : 0);
    $("lane-totals").hidden = !run.bill;
    $("lane-rows").style.height = `${run.steps.length * ROW}px`;
    this.pane.scrollTo(0, 0);
  }

  select(row, finding, task) {
    this.row = row;
    this.task = task;
    this.taskRows = new Set(this.run.changes.filter(({ id }) => id === task).map(({ row }) => row));
    this.totals = this.run.bill ? totalsAt(this.run, row) : [];
    this.causes = Map.groupBy(finding?.causes ?? [], (cause) => cause.row);
    this.drawNames();
    const room =
      this.pane.clientHeight - $("lane-names").offsetHeight - $("lane-totals").offsetHeight;
    const top = row * ROW - this.pane.scrollTop;
    // After a jump, show more of what led to the step than of what followed it.
    if (top < -ROW || top > room) this.pane.scrollTop = row * ROW - room * 0.65;
    reveal(this.pane, "scrollTop", (row - 1) * ROW, 3 * ROW, room);
    if (finding?.row === row) {
      const left = this.x(finding.lane) - this.laneWidth;
      reveal(this.pane, "scrollLeft", left, 2 * this.laneWidth, this.pane.clientWidth);
    }
    this.pane.setAttribute("aria-activedescendant", `row-${row}`);
    this.draw();
  }

  x(lane) {
    return this.gutter + (lane + 0.5) * this.laneWidth;
  }

  draw() {
    this.drawNames();
    const { scrollTop, clientHeight } = this.pane;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - SPARE_ROWS);
    const end = Math.min(
      this.run.steps.length,
      Math.ceil((scrollTop + clientHeight) / ROW) + SPARE_ROWS,
    );
    const rows = this.run.steps.slice(first, end).map((_, index) => first + index);
    show(
      $("lane-rows"),
      rows.map((row) => this.line(row)),
      rows.length && this.picture(rows),
    );
    this.drawTotals();
    this.drawOverview();
  }

  drawNames() {
    const { members } = this.run;
    const room = Math.floor((this.pane.clientWidth - this.gutter - LABEL_ROOM) / members.length);
    const upright = Math.ceil(Math.max(...members.map(({ length }) => length + 2)) * LETTER);
    this.laneWidth = upright <= room ? upright : clamp(LANE.min, room, LANE.roomy);
    if (this.run.bill) this.laneWidth = Math.max(this.laneWidth, LANE_WITH_FIGURES);
    this.labelsAt = this.x(members.length - 0.5) + (this.run.bill ? 24 : 8);
    this.pane.style.setProperty("--labels-at", `${this.labelsAt}px`);
    $("lane-names").className = upright <= room ? "" : "slanted";
    const name = (member, lane) =>
      html(
        "span",
        { title: member, style: { left: `${this.x(lane)}px`, color: colourOf(lane) } },
        member,
      );
    show($("lane-names"), members.map(name));
  }

  drawTotals() {
    const total = ({ time, tokens }, lane) =>
      (time || tokens) &&
      html(
        "span",
        { class: "total", style: { left: `${this.x(lane)}px`, color: colourOf(lane) } },
        `${time ? clock(time) : "-"}\n${tokens ? rounded(tokens) : "-"}`,
      );
    show($("lane-totals"), html("span", {}, "in turns\ntokens"), this.totals.map(total));
  }

  line(row) {
    const { step, time, lane, label, kind, skill } = this.run.steps[row];
    const isAfterPause = time - this.run.steps[row - 1]?.time >= LONG_PAUSE;
    const findings = this.marks.get(row) ?? [];
    const causes = this.causes.get(row) ?? [];
    const more = findings.length > 1 ? ` +${findings.length - 1}` : "";
    const rules = findings.length && findings[0].rule + more;
    const tone = rules ? worst(findings) : causes.length ? "cause" : "";
    const attributes = {
      id: `row-${row}`,
      role: "option",
      class: `row ${kind} ${tone}`,
      "aria-selected": row === this.row,
      "aria-posinset": row + 1,
      "aria-setsize": this.run.steps.length,
      style: { top: `${row * ROW}px` },
      onclick: () => this.onMove(row),
    };
    return html(
      "div",
      attributes,
      html("span", { class: "number" }, `${step}`),
      this.run.bill && html("span", { class: `time ${isAfterPause ? "pause" : ""}` }, clock(time)),
      html("b", { style: { color: colourOf(lane) } }, this.run.members[lane]),
      html("span", { class: "label", title: label }, label),
      skill !== undefined &&
        html("span", { class: "line" }, `line ${this.run.skill_lines[skill].line}`),
      this.taskRows.has(row) && html("span", { class: "pill change" }, this.task),
      this.faults
        .get(row)
        ?.map(({ name }) =>
          html("span", { class: "pill fault" }, name === label ? "injected" : `injected: ${name}`),
        ),
      causes.length &&
        html("span", { class: "pill cause" }, causes.map(({ note }) => note).join("; ")),
      rules && html("span", { class: `pill ${worst(findings)}` }, rules),
    );
  }

  picture(rows) {
    const [first, last] = [rows[0], rows.at(-1)];
    const [top, height] = [first * ROW, rows.length * ROW];
    const crosses = (a, b) => Math.min(a, b) <= last && Math.max(a, b) >= first;
    // What runs on for thousands of rows is cut off just outside the picture.
    const y = (row) => middleOf(clamp(first - 1, row, last + 1));
    const { members, spans, mail } = this.run;
    const frame = { viewBox: `0 ${top} ${this.labelsAt} ${height}`, width: this.labelsAt, height };
    return svg(
      "svg",
      { ...frame, "aria-hidden": true, style: { top: `${top}px` } },
      members.map((_, lane) =>
        svg("path", { class: "lifeline", d: `M${this.x(lane)} ${top}v${height}` }),
      ),
      spans
        .filter(({ start, end }) => crosses(start, end ?? Infinity))
        .map((span) => this.span(span, y)),
      mail
        .filter(({ sent, read }) => crosses(sent ?? read, read ?? sent))
        .map((letter) => this.arrow(letter, y)),
      rows.map((row) => this.dot(row)),
    );
  }

  span({ kind, lane, start, end, stop }, y) {
    const [x, top, bottom] = [this.x(lane), y(start), y(end ?? Infinity)];
    const style = { color: colourOf(lane) };
    if (kind === "wait") return svg("path", { class: "wait", d: `M${x} ${top}V${bottom}`, style });
    if (kind === "left") return svg("path", { class: "end", d: `M${x - 8} ${top + 11}h16`, style });
    const isCut = stop && stop !== "completed";
    return [
      svg("rect", {
        class: "turn",
        x: x - 6,
        y: top - 8,
        width: 12,
        height: bottom - top + 16,
        rx: 6,
        style,
      }),
      isCut && svg("path", { class: "end cut", d: `M${x - 8} ${bottom + 9}h16` }),
    ];
  }

  /** Mail crosses over when it is sent, waits beside the recipient's lane, and enters when read. */
  arrow({ kind, from, to, sent, read, unread }, y) {
    const side = from < to ? -1 : 1;
    const [edge, inbox] = [this.x(to) + side * 6, this.x(to) + side * INBOX];
    const start = `M${this.x(from)} ${y(sent ?? read)}`;
    const route = unread ? `H${inbox}` : `H${inbox}V${y(read ?? sent)}H${edge}`;
    const isSelected = this.row === sent || this.row === read;
    const classes = `mail ${kind} ${unread ? "unread" : ""} ${isSelected ? "selected" : ""}`;
    return svg("path", { class: classes, d: start + route });
  }

  dot(row) {
    const { lane, kind } = this.run.steps[row];
    const cy = middleOf(row);
    const ring = (finding) =>
      svg("circle", { class: `ring ${finding.severity}`, cx: this.x(finding.lane), cy, r: 10 });
    const figure = (spent) =>
      svg(
        "text",
        { class: "tokens", x: this.x(spent.lane) + 11, y: cy - 3 },
        rounded(spent.tokens),
      );
    const diamond = (fault) =>
      svg("path", { class: "diamond", d: `M${this.x(fault.lane)} ${cy - 8}l8 8l-8 8l-8 -8z` });
    return [
      svg("circle", {
        class: `dot ${kind}`,
        cx: this.x(lane),
        cy,
        r: 3.5,
        style: { color: colourOf(lane) },
      }),
      this.faults.get(row)?.map(diamond),
      this.marks.get(row)?.map(ring),
      this.spending.get(row)?.map(figure),
    ];
  }

  /** The whole run in one strip, with its findings and the selected step. */
  drawOverview() {
    if (this.pane.scrollHeight <= this.pane.clientHeight) return show($("overview"));
    const scale = $("overview").clientHeight / this.run.steps.length;
    const level = (row) => Math.round((row + 0.5) * scale);
    const levels = Map.groupBy(this.findings, (finding) => level(finding.row));
    const tick = ([y, findings]) =>
      svg("rect", { class: `tick ${worst(findings)}`, x: 2, y: y - 2, width: 8, height: 4 });
    const here = svg("rect", { class: "tick here", y: level(this.row) - 1, width: 12, height: 2 });
    show($("overview"), [...levels].map(tick), here);
  }
}
