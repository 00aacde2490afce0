// The wins and losses of one run against another. `view` reads the address, and `draw` shows what it read.
const data = JSON.parse(byId("data").textContent);
const paired = data.runs.length > 1;
const EXTREMES = 8; // topics listed from each end
const ROUNDING = 1e-12;
let details; // of every topic, once unpacked
let shownTopic;

const outcome = (gap) => (gap > 0 ? "win" : gap < 0 ? "loss" : "");

function signed(value, digits = 4) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? (value > 0 ? "+" : "−") + size : size;
}

function view() {
  const state = address.read();
  const place = (names, name, otherwise) => (names.includes(name) ? names.indexOf(name) : otherwise);
  const run = place(data.runs, state.run, data.opening[0]);
  const other = place(data.runs, state.other, data.opening[1]);
  const metric = place(data.metrics, state.metric, 0);
  const topics = data.topics.map((id, position) => {
    const ours = data.scores[run][metric][position];
    const theirs = paired ? data.scores[other][metric][position] : 0;
    const gap = Math.abs(ours - theirs) < ROUNDING ? 0 : ours - theirs;
    return { id, position, query: data.queries[position], ours, theirs, gap };
  });
  topics.sort((first, second) => second.gap - first.gap);
  const open = topics.find(({ id }) => id === state.topic);
  return { run, other, metric, topics, open, find: state.find ?? "", all: "all" in state };
}

function verdict({ run, other, metric }, mean) {
  if (run === other) return "This is one run against itself.";
  const [ahead, behind] = (mean < 0 ? [other, run] : [run, other]).map((place) => data.runs[place]);
  const name = data.metrics[metric];
  const test = data.tests.find(([on, a, b]) => on === metric && [a, b].includes(run) && [a, b].includes(other));
  if (!test) return `These two runs were not tested against each other on ${name}.`;
  const p = test[3];
  const finding =
    p < data.alpha
      ? `${ahead} is significantly better than ${behind} on ${name}`
      : `The difference between ${ahead} and ${behind} on ${name} is not significant`;
  return [node("b", {}, finding), ` at the ${data.alpha} level: p ${p < 1e-4 ? "< 0.0001" : `= ${p.toFixed(4)}`} (${data.method}).`];
}

function drawSummary(now) {
  const count = (kind) => now.topics.filter((topic) => outcome(topic.gap) === kind).length;
  const mean = now.topics.reduce((sum, topic) => sum + topic.gap, 0) / now.topics.length;
  if (!paired) return fill(byId("summary"), `Mean ${mean.toFixed(4)}. Topics that score 0: ${count("")}.`);
  fill(
    byId("summary"),
    node("b", { className: "win" }, `Wins ${count("win")}`),
    `, ties ${count("")}, `,
    node("b", { className: "loss" }, `losses ${count("loss")}`),
    `. Mean difference ${signed(mean)}. `,
    verdict(now, mean),
  );
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("bars").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, children);
}

function drawBars({ topics, open }) {
  const reach = Math.ceil(10 * Math.max(topics[0].gap, -topics.at(-1).gap, 0.1)) / 10;
  const ticks = paired ? [reach, reach / 2, 0, -reach / 2, -reach] : [reach, reach / 2, 0];
  const height = reach - ticks.at(-1);
  const width = topics.length > 150 ? 1 : 0.8;
  const rule = (tick) => shape("line", { x2: topics.length, y1: -tick, y2: -tick, "vector-effect": "non-scaling-stroke" });
  const bar = (topic, x) => {
    const { id, query, gap } = topic;
    const place = { x: x + (1 - width) / 2, y: -Math.max(gap, 0), width, height: Math.abs(gap) };
    const column = { x, y: -reach, width: 1, height, class: topic === open ? "target open" : "target" };
    const target = shape("rect", column, shape("title", {}, `${id}: ${signed(gap)} ${query}`));
    target.onclick = () => address.change({ topic: id });
    return [shape("rect", { ...place, class: outcome(gap), "shape-rendering": "crispEdges" }), target];
  };
  fill(byId("axis"), ticks.map((tick) => node("span", {}, paired ? signed(tick, 2) : tick.toFixed(2))));
  fill(byId("bars"), ticks.map(rule), topics.map(bar)).setAttribute("viewBox", `0 ${-reach} ${topics.length} ${height}`);
}

function drawRows({ run, other, topics, open, find, all }) {
  const wanted = find.trim().toLowerCase();
  const listed = topics.filter(({ id, query }) => `${id} ${query}`.toLowerCase().includes(wanted));
  const aside = (text) => node("tr", {}, node("td", { className: "muted", colSpan: paired ? 5 : 3 }, text));
  const row = (topic) => {
    const link = node("a", { id: `topic-${topic.position}`, href: address.with({ topic: topic.id }) }, topic.id);
    if (topic === open) link.onclick = showTopic;
    return node(
      "tr",
      { ariaCurrent: topic === open ? "true" : null },
      node("td", {}, link),
      node("td", { className: "text", dir: "auto" }, topic.query),
      numberCell(data.runs[run], topic.ours.toFixed(4)),
      paired && numberCell(data.runs[other], topic.theirs.toFixed(4)),
      paired && numberCell("Difference", node("span", { className: outcome(topic.gap) }, signed(topic.gap))),
    );
  };
  const between = listed.length - 2 * EXTREMES;
  const ends = () => [listed.slice(0, EXTREMES).map(row), aside(`… ${between} topics between …`), listed.slice(-EXTREMES).map(row)];
  fill(byId("rows"), between > 1 && !all ? ends() : listed.map(row), !listed.length && aside("No topic matches."));
  byId("all").hidden = between <= 1;
  byId("all").textContent = all ? "List the best and worst only" : "List all topics";
}

function showTopic() {
  byId("topic-name").focus({ preventScroll: true });
  byId("topic-name").scrollIntoView();
}

function draw() {
  const now = view();
  for (const id of ["run", "other", "metric"]) byId(id).selectedIndex = now[id];
  for (const id of ["run", "other"]) byId(`${id}-name`).textContent = data.runs[now[id]];
  if (byId("filter").value !== now.find) byId("filter").value = now.find;
  drawSummary(now);
  drawBars(now);
  drawRows(now);
  drawTopic(now);
  if (details && now.open?.position !== shownTopic) {
    if (now.open) showTopic();
    else byId(`topic-${shownTopic}`)?.focus();
    shownTopic = now.open?.position;
  }
}

for (const [id, names] of Object.entries({ run: data.runs, other: data.runs, metric: data.metrics })) {
  fill(byId(id), names.map((name) => new Option(name, name))).onchange = () => address.change({ [id]: byId(id).value });
}
for (const part of document.querySelectorAll(".paired")) part.hidden = !paired;
byId("filter").oninput = () => address.change({ find: byId("filter").value }, "typing");
byId("all").onclick = () => address.change({ all: view().all ? "" : 1 });
byId("close").onclick = () => address.change({ topic: "" });
address.follow(draw);
unpack("details").then((unpacked) => {
  details = unpacked;
  if (view().open) draw();
});
