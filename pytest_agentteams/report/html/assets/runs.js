// The list of runs: failing ones first, with a filter.

const urgency = (run) => ({ fail: 0, error: 0, pass: 2, skipped: 3 })[run.verdict] ?? 1;
const nameOf = (run) => (run.part ? `${run.name} (${run.part})` : run.name);
const headingOf = (run) => `${nameOf(run)} on ${run.host}`;

class RunList {
  constructor(runs, onPick) {
    this.onPick = onPick;
    this.order = runs.toSorted((a, b) => urgency(a) - urgency(b));
    this.namesakes = Map.groupBy(runs, headingOf);
    $("runs").hidden = runs.length < 2;
    show(
      $("run-tally"),
      tally(this.order, (run) => run.verdict),
    );
    onListKeys($("run-list"), (distance) => this.move(distance));
    $("run-filter").oninput = () => this.draw();
    $("run-filter").onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      $("run-list").focus();
      this.move(-Infinity);
    };
    this.draw();
  }

  select(run) {
    this.current = run;
    markOption($("run-list"), $(`run-${this.shown.indexOf(run)}`));
  }

  move(distance) {
    const at = clamp(0, this.shown.indexOf(this.current) + distance, this.shown.length - 1);
    if (this.shown.length) this.onPick(this.shown[at]);
  }

  draw() {
    this.shown = this.order.filter((run) => {
      const rules = run.findings.map(({ rule }) => rule);
      const texts = [headingOf(run), run.title, run.file, run.verdict, run.test?.test, ...rules];
      return hasWords(texts, $("run-filter").value);
    });
    show(
      $("run-list"),
      this.shown.map((run, index) => this.option(run, index)),
    );
    $("no-match").hidden = this.shown.length > 0;
    this.select(this.current);
  }

  option(run, index) {
    const { title, host, verdict, findings } = run;
    const errors = findings.filter(isError);
    const rules = new Set((errors.length ? errors : findings).map(({ rule }) => rule));
    const hasNamesake = this.namesakes.get(headingOf(run)).length > 1;
    const origin = [run.test?.test ?? run.file, run.occurrence > 1 && `run ${run.occurrence}`];
    const attributes = {
      id: `run-${index}`,
      role: "option",
      title: [nameOf(run), title, run.file].filter(Boolean).join("\n"),
      "data-verdict": verdict,
      onclick: () => this.onPick(run),
    };
    return html(
      "li",
      attributes,
      html("b", {}, nameOf(run)),
      title && html("span", { class: "label" }, title),
      html(
        "span",
        { class: "label muted" },
        html("span", { class: "verdict" }, verdict),
        ` · ${host}`,
      ),
      rules.size && html("span", { class: "label" }, [...rules].join(", ")),
      hasNamesake && html("span", { class: "muted" }, dotted(origin)),
    );
  }
}
