"use strict";
// Draws the per-topic section. Users' text enters the page through textContent alone.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const paired = data.runs.length > 1;
const EXTREMES = 8; // topics listed from each end
const ROUNDING = 1e-12;
let listAll = false;

const signed = (value, digits = 4) => (value > 0 ? "+" : value < 0 ? "−" : "") + Math.abs(value).toFixed(digits);
const outcome = (gap) => (gap > 0 ? "win" : gap < 0 ? "loss" : "");
const chosen = () => ["run", "other", "metric"].map((id) => byId(id).selectedIndex);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function shape(tag, attributes) {
  const node = document.createElementNS(byId("bars").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function rankedTopics() {
  const [run, other, metric] = chosen();
  const topics = data.topics.map((id, position) => {
    const ours = data.scores[run][metric][position];
    const theirs = paired ? data.scores[other][metric][position] : 0;
    const gap = Math.abs(ours - theirs) < ROUNDING ? 0 : ours - theirs;
    return { id, query: data.queries[position], ours, theirs, gap };
  });
  return topics.sort((first, second) => second.gap - first.gap);
}

function drawSummary(topics) {
  const [run, other, metric] = chosen();
  const count = (kind) => topics.filter((topic) => outcome(topic.gap) === kind).length;
  const mean = topics.reduce((sum, topic) => sum + topic.gap, 0) / topics.length;
  const test = data.tests.find(
    ([on, first, second]) =>
      on === metric && ((first === run && second === other) || (first === other && second === run)),
  );
  const p = test ? `, corrected p ${test[3] < 0.0001 ? "< 0.0001" : `= ${test[3].toFixed(4)}`}` : "";
  const parts = paired
    ? [
        element("b", `Wins ${count("win")}`, "win"),
        `, ties ${count("")}, `,
        element("b", `losses ${count("loss")}`, "loss"),
        `. Mean difference ${signed(mean)}${p}.`,
      ]
    : [`Mean ${mean.toFixed(4)}. Topics that score 0: ${count("")}.`];
  byId("summary").replaceChildren(...parts);
}

function drawBars(topics) {
  const reach = Math.ceil(10 * Math.max(topics[0].gap, -topics.at(-1).gap, 0.1)) / 10;
  const ticks = paired ? [reach, reach / 2, 0, -reach / 2, -reach] : [reach, reach / 2, 0];
  const height = reach - ticks.at(-1);
  const width = topics.length > 150 ? 1 : 0.8;
  const bars = byId("bars");
  byId("axis").replaceChildren(...ticks.map((tick) => element("span", paired ? signed(tick, 2) : tick.toFixed(2))));
  bars.setAttribute("viewBox", `0 ${-reach} ${topics.length} ${height}`);
  bars.replaceChildren(
    ...ticks.map((tick) =>
      shape("line", { x2: topics.length, y1: -tick, y2: -tick, "vector-effect": "non-scaling-stroke" }),
    ),
  );
  topics.forEach(({ id, query, gap }, x) => {
    const bar = { x: x + (1 - width) / 2, y: -Math.max(gap, 0), width, height: Math.abs(gap) };
    const target = shape("rect", { x, y: -reach, width: 1, height, class: "target" });
    target.appendChild(shape("title", {})).textContent = `${id}: ${signed(gap)} ${query}`;
    target.onclick = () => {
      byId("filter").value = id;
      drawRows(topics);
    };
    bars.append(shape("rect", { ...bar, class: outcome(gap), "shape-rendering": "crispEdges" }), target);
  });
}

function row(...cells) {
  const line = document.createElement("tr");
  line.append(...cells);
  return line;
}

function topicRow({ id, query, ours, theirs, gap }) {
  const against = [element("td", theirs.toFixed(4)), element("td", signed(gap), outcome(gap))];
  return row(element("td", id), element("td", query), element("td", ours.toFixed(4)), ...(paired ? against : []));
}

function drawRows(topics) {
  const wanted = byId("filter").value.trim().toLowerCase();
  const rows = topics.filter(({ id, query }) => `${id} ${query}`.toLowerCase().includes(wanted)).map(topicRow);
  const aside = (text) => row(Object.assign(element("td", text, "muted"), { colSpan: paired ? 5 : 3 }));
  const between = rows.length - 2 * EXTREMES;
  if (between > 1 && !listAll) rows.splice(EXTREMES, between, aside(`… ${between} topics between …`));
  byId("all").hidden = between <= 1;
  byId("all").textContent = listAll ? "List the best and worst only" : "List all topics";
  byId("rows").replaceChildren();
  for (const line of rows.length ? rows : [aside("No topic matches.")]) byId("rows").append(line);
}

function draw() {
  const topics = rankedTopics();
  for (const id of ["run", "other"]) byId(`${id}-name`).textContent = data.runs[byId(id).selectedIndex];
  drawSummary(topics);
  drawBars(topics);
  drawRows(topics);
}

for (const [id, names, opening] of [
  ["run", data.runs, data.opening[0]],
  ["other", data.runs, data.opening[1]],
  ["metric", data.metrics, 0],
]) {
  byId(id).append(...names.map((name) => new Option(name)));
  byId(id).selectedIndex = opening;
  byId(id).onchange = draw;
}
for (const node of document.querySelectorAll(".paired")) node.hidden = !paired;
byId("filter").oninput = () => drawRows(rankedTopics());
byId("all").onclick = () => {
  listAll = !listAll;
  drawRows(rankedTopics());
};
draw();
