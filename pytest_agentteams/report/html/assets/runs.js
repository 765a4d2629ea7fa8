// The list of runs: failing ones first, with a filter.

const urgency = (run) => ({ fail: 0, error: 0, pass: 2, skipped: 3 })[run.verdict] ?? 1;

class RunList {
  constructor(runs, onPick) {
    this.runs = runs;
    this.onPick = onPick;
    this.order = [...runs.keys()].sort((a, b) => urgency(runs[a]) - urgency(runs[b]));
    $("runs").hidden = runs.length < 2;
    show(
      $("run-tally"),
      tally(this.order, (index) => runs[index].verdict),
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

  select(index) {
    this.current = index;
    markOption($("run-list"), $(`run-${index}`));
  }

  move(distance) {
    const at = clamp(0, this.shown.indexOf(this.current) + distance, this.shown.length - 1);
    if (this.shown.length) this.onPick(this.shown[at]);
  }

  draw() {
    const words = $("run-filter").value.toLowerCase().split(/\s+/);
    this.shown = this.order.filter((index) => {
      const { name, host, verdict, findings, test } = this.runs[index];
      const text = [name, host, verdict, test?.test, ...findings.map(({ rule }) => rule)]
        .join(" ")
        .toLowerCase();
      return words.every((word) => text.includes(word));
    });
    show(
      $("run-list"),
      this.shown.map((index) => this.option(index)),
    );
    $("no-match").hidden = this.shown.length > 0;
    this.select(this.current);
  }

  option(index) {
    const { name, host, verdict, findings } = this.runs[index];
    const facts = ` · ${host}${findings.length ? ` · ${count(findings.length, "finding")}` : ""}`;
    return html(
      "li",
      {
        id: `run-${index}`,
        role: "option",
        title: name,
        "data-verdict": verdict,
        onclick: () => this.onPick(index),
      },
      html("b", {}, name),
      html("span", { class: "muted" }, html("span", { class: "verdict" }, verdict), facts),
    );
  }
}
