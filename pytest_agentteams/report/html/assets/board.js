// The board at one step, as a graph with blockers on the left. Only the tasks in view are drawn.

const CARD = { width: 132, height: 58 };
const CELL = { width: 156, height: 72 };
const PAD = 12;

const statusOf = (task) => task.status.replaceAll("_", " ");

/** A place for every task that the run ever has, so that none moves from step to step. */
function placeTasks(changes) {
  const blockers = new Map();
  for (const { id, blockers: ids } of changes) {
    blockers.set(id, new Set([...(blockers.get(id) ?? []), ...ids]));
  }
  const places = new Map();
  const heights = [];
  const waiting = new Set(blockers.keys());
  const place = (id) => {
    const columns = [...blockers.get(id)].map((blocker) => places.get(blocker)?.column ?? -1);
    const column = Math.max(-1, ...columns) + 1;
    heights[column] = (heights[column] ?? 0) + 1;
    places.set(id, {
      column,
      x: PAD + column * CELL.width,
      y: PAD + (heights[column] - 1) * CELL.height,
    });
    waiting.delete(id);
  };
  while (waiting.size) {
    const before = waiting.size;
    for (const id of waiting) {
      const mustWait = [...blockers.get(id)].some((blocker) => waiting.has(blocker));
      if (!mustWait) place(id);
    }
    if (waiting.size === before) place(waiting.values().next().value); // a cycle: break it anywhere
  }
  return places;
}

function describeTask(task) {
  return dotted([
    statusOf(task),
    task.owner && `owned by ${task.owner}`,
    task.blockers.length && `after ${task.blockers.join(", ")}`,
    task.scopes && `writes ${task.scopes}`,
  ]);
}

class Board {
  constructor(onTask, onRow) {
    this.pane = $("board");
    this.onTask = onTask;
    this.onRow = onRow;
    onViewChange(this.pane, () => this.tasks && this.draw());
    onListKeys(this.pane, (distance) => {
      const ids = [...this.tasks.keys()];
      onTask(ids[clamp(0, ids.indexOf(this.selected) + distance, ids.length - 1)]);
    });
    const goToChange = () => {
      if (this.tasks.has(this.selected)) onRow(this.tasks.get(this.selected).row);
    };
    this.pane.ondblclick = goToChange;
    this.pane.onkeydown = (event) => {
      if (event.key === "Enter") goToChange();
      if (event.key === "Escape") onTask(undefined);
    };
    $("task-search").oninput = () => this.search();
    $("task-search").onkeydown = (event) => {
      if (event.key !== "Enter" || !this.matches?.length) return;
      onTask(this.matches[(this.matches.indexOf(this.selected) + 1) % this.matches.length]);
    };
  }

  open(run) {
    this.run = run;
    this.histories = Map.groupBy(run.changes, (change) => change.id);
    this.places = placeTasks(run.changes);
    this.matches = undefined;
    $("task-search").value = "";
    $("task-search").hidden = !run.changes.length;
    const extent = (axis, size) =>
      Math.max(0, ...[...this.places.values()].map((at) => at[axis] + size + PAD));
    $("graph").style.width = `${extent("x", CARD.width)}px`;
    $("graph").style.height = `${extent("y", CARD.height)}px`;
    this.pane.scrollTo(0, 0);
  }

  /** Looks through all tasks of the run, by any id, subject, owner or scope that they ever have. */
  search() {
    const search = $("task-search").value.trim().replace(/^#/, "");
    const fits = (task) => hasWords([task.id, task.subject, task.owner, task.scopes], search);
    const ids = [...this.histories.keys()].filter((id) => this.histories.get(id).some(fits));
    ids.sort((a, b) => (b === search) - (a === search)); // the very id comes first
    this.matches = search ? ids : undefined;
    this.onTask(search ? ids[0] : this.selected);
  }

  /** With no task selected, the view follows the one that the step changes. */
  select(row, selected) {
    const past = this.run.changes.filter((task) => task.row <= row);
    const latest = new Map(past.map((task) => [task.id, task]));
    const ids = [...this.places.keys()].filter((id) => latest.has(id));
    ids.sort((a, b) => this.places.get(a).column - this.places.get(b).column);
    this.row = row;
    this.selected = selected;
    this.tasks = new Map(ids.map((id) => [id, latest.get(id)]));
    show($("board-tally"), tally(this.tasks.values(), statusOf));
    show($("task-matches"), this.matches && this.searchResult());
    this.showSelected();
    const changed = past.at(-1)?.row === row ? past.at(-1).id : undefined;
    const place = this.places.get(selected ?? changed);
    if (place) {
      reveal(this.pane, "scrollLeft", place.x - PAD, CARD.width + 2 * PAD, this.pane.clientWidth);
      reveal(this.pane, "scrollTop", place.y - PAD, CARD.height + 2 * PAD, this.pane.clientHeight);
    }
    this.pane.setAttribute("aria-activedescendant", latest.has(selected) ? "selected-task" : "");
    this.draw();
  }

  searchResult() {
    const position = this.matches.indexOf(this.selected) + 1;
    return position ? `${position} of ${this.matches.length}` : `${this.matches.length} found`;
  }

  /** The selected task as it stands, and each of its changes as a link. */
  showSelected() {
    const changes = this.histories.get(this.selected);
    if (!changes) {
      if (this.tasks.size) return show($("task"), "Select a task to see its changes.");
      return show($("task"), this.places.size ? "No task exists yet." : "This team has no tasks.");
    }
    const task = this.tasks.get(this.selected);
    const { id, subject } = task ?? changes[0];
    const entry = (change) =>
      html(
        "li",
        { "aria-current": change === task },
        stepLink(this.run, change.row, this.onRow),
        ` ${change.by}: ${change.news}`,
      );
    const clear = { type: "button", class: "link", onclick: () => this.onTask(undefined) };
    const hadFocus = $("task").contains(document.activeElement);
    show(
      $("task"),
      html("p", {}, html("b", {}, `${id}: ${subject}`), " ", html("button", clear, "deselect")),
      html("p", {}, task ? describeTask(task) : "It does not exist yet at this step."),
      html("ul", {}, changes.map(entry)),
    );
    if (hadFocus) $("task").querySelector("[aria-current=true] button")?.focus();
  }

  draw() {
    const {
      scrollLeft: left,
      scrollTop: top,
      clientWidth: width,
      clientHeight: height,
    } = this.pane;
    const inView = (a, b = a) =>
      Math.max(a.x, b.x) + CELL.width > left &&
      Math.min(a.x, b.x) < left + width &&
      Math.max(a.y, b.y) + CELL.height > top &&
      Math.min(a.y, b.y) - PAD < top + height;
    const tasks = [...this.tasks.values()];
    // Edges of one look share a path, which keeps a dense graph quick.
    const paths = { met: "", open: "", selected: "" };
    const heads = [];
    for (const task of tasks) {
      const to = this.places.get(task.id);
      const blockers = task.blockers.filter((id) => this.tasks.has(id));
      for (const id of blockers.filter((id) => inView(this.places.get(id), to))) {
        paths[this.edgeLook(id, task.id)] += route(this.places.get(id), to);
      }
      if (blockers.length && inView(to))
        heads.push(`M${to.x - 7} ${to.y + CARD.height / 2 - 4}l7 4l-7 4z`);
    }
    show(
      $("graph"),
      svg(
        "svg",
        { "aria-hidden": true },
        Object.entries(paths).map(([look, d]) => svg("path", { class: `edge ${look}`, d })),
        svg("path", { class: "heads", d: heads.join("") }),
      ),
      tasks.filter((task) => inView(this.places.get(task.id))).map((task) => this.card(task)),
    );
  }

  edgeLook(blocker, blocked) {
    if (this.selected === blocker || this.selected === blocked) return "selected";
    return this.tasks.get(blocker).open ? "open" : "met";
  }

  card(task) {
    const { x, y } = this.places.get(task.id);
    const isBlocked = task.open && task.blockers.some((id) => this.tasks.get(id)?.open);
    const isSelected = task.id === this.selected;
    const isUnmatched = this.matches && !this.matches.includes(task.id);
    const attributes = {
      ...(isSelected && { id: "selected-task" }),
      role: "option",
      class: `task ${task.row === this.row ? "changed" : ""} ${isUnmatched ? "unmatched" : ""}`,
      title: `${task.id}: ${task.subject}\n${describeTask(task)}`,
      "data-status": task.status,
      "aria-selected": isSelected,
      style: {
        left: `${x}px`,
        top: `${y}px`,
        width: `${CARD.width}px`,
        height: `${CARD.height}px`,
      },
      onclick: () => isSelected || this.onTask(task.id),
    };
    return html(
      "div",
      attributes,
      html("b", {}, task.subject),
      html("span", { class: "muted" }, task.id, task.owner && ` · ${task.owner}`),
      html("span", { class: "status" }, statusOf(task), isBlocked && ", blocked"),
    );
  }
}

/** An edge to any but the next column runs between the rows, so that it passes behind no task. */
function route(from, to) {
  const gap = CELL.width - CARD.width;
  const [x1, y1] = [from.x + CARD.width, from.y + CARD.height / 2];
  const [x2, y2] = [to.x - 6, to.y + CARD.height / 2];
  const curve = (ax, ay, bx, by) => `C${(ax + bx) / 2} ${ay} ${(ax + bx) / 2} ${by} ${bx} ${by}`;
  if (to.column === from.column + 1) return `M${x1} ${y1}${curve(x1, y1, x2, y2)}`;
  const aisle = to.y - (CELL.height - CARD.height) / 2;
  return `M${x1} ${y1}${curve(x1, y1, x1 + gap, aisle)}H${to.x - gap}${curve(to.x - gap, aisle, x2, y2)}`;
}
