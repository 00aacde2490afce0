"use strict";
// Users' text enters the page through textContent alone. The address's #number names the open topic.
const byId = (id) => document.getElementById(id);
const { languages, npmi, topics, documents } = JSON.parse(byId("data").textContent);
const probabilistic = topics[0].share !== null;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;
const decimal = (value) => value?.toFixed(2) ?? "–";
const list = byId("list");
const ROWS_AHEAD = 60;
let listed = [];
let open;

topics.forEach((topic, number) => {
  topic.number = number;
  for (const entry of topic.words.flat()) entry.push(fold(entry[0]));
});

// Each order has a name, a score that puts the highest first, and the figure shown beside a topic.
const orders = [
  ...(probabilistic ? [["Largest first", (t) => t.share, (t) => percent(t.share, 2)]] : []),
  ["By number", (t) => -t.number, () => ""],
  ...npmi.map((name) => [`Most coherent, ${name}`, (t) => t.npmi[name] ?? -2, (t) => decimal(t.npmi[name])]),
  ...(topics.some((t) => t.match)
    ? [["Most stable", (t) => -(t.match?.symmetric_kl ?? 1e9), (t) => decimal(t.match?.symmetric_kl)]]
    : []),
];

function node(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const muted = (text) => node("span", { className: "muted" }, text);
const wanted = () => fold(byId("search").value).split(/\s+/).filter(Boolean);
const marked = ([word, , folded], parts) =>
  parts.some((part) => folded.includes(part)) ? node("mark", {}, word) : word;

// 0 unless the topic has every part. Its own number beats a whole word, which beats a piece of one.
function relevance(topic, parts) {
  const fits = parts.map((part) =>
    topic.words.flat().reduce(
      (best, [, weight, folded]) => (folded.includes(part) ? Math.max(best, (folded === part ? 100 : 1) + weight) : best),
      part === String(topic.number) ? 1e4 : 0,
    ),
  );
  return fits.reduce((product, fit) => product * fit, 1);
}

function drawList() {
  const parts = wanted();
  const [, score] = orders[byId("order").selectedIndex];
  const byRelevance = byId("order").selectedIndex === 0;
  for (const topic of topics) topic.relevance = relevance(topic, parts);
  listed = topics
    .filter((topic) => topic.relevance)
    .sort((a, b) => (byRelevance && b.relevance - a.relevance) || score(b) - score(a));
  list.replaceChildren();
  drawRows(ROWS_AHEAD);
  byId("order").options[0].text = parts.length ? "Best match first" : orders[0][0];
  byId("found").textContent = parts.length
    ? `${listed.length} of ${topics.length} topics have this among their top words.`
    : `${topics.length} topics. The arrow keys move through them.`;
  drawTopic(listed[0] ?? open);
}

// Rows are made as the reader nears them, which keeps thousands of topics quick.
function drawRows(end) {
  const parts = wanted();
  const [, , figure] = orders[byId("order").selectedIndex];
  const line = (words) =>
    node("div", { className: "line", dir: "auto" }, ...words.flatMap((entry) => [marked(entry, parts), " "]));
  for (const topic of listed.slice(list.children.length, end)) {
    const cells = [node("b", {}, topic.number), node("div", {}, ...topic.words.map(line)), muted(figure(topic))];
    topic.row = list.appendChild(node("a", { href: `#${topic.number}` }, ...cells));
  }
}

function wordColumn(words, side) {
  const bar = (entry) => {
    const [word, weight] = entry;
    const onclick = () => search(word);
    const label = node("span", {}, marked(entry, wanted()));
    const button = node("button", { onclick, title: "Find the topics with this word" }, label, muted(weight.toFixed(3)));
    button.style.setProperty("--bar", percent(weight / words[0][1], 1));
    return button;
  };
  return node("div", {}, node("h3", {}, languages[side]), ...(words.length ? words.map(bar) : [muted("No words.")]));
}

function documentList([language, found]) {
  const entry = ([number, weight]) => {
    const [id, opening] = documents[number];
    const share = probabilistic ? percent(weight, 0) : decimal(weight);
    return node("p", { dir: "auto" }, muted(`${share} · ${id}`), opening);
  };
  const entries = found.length ? found.map(entry) : [muted("No document of the corpus has this topic.")];
  return node("div", {}, node("h3", {}, `Top documents, ${language}`), ...entries);
}

function matchNote({ other_topic, symmetric_kl, other_words }) {
  const lines = Object.values(other_words).map((words) => node("div", { dir: "auto" }, words.join(" ")));
  return [node("h3", {}, "In the other run"), muted(`Topic ${other_topic}, ${decimal(symmetric_kl)} bits away`), ...lines];
}

function drawTopic(topic) {
  open?.row.removeAttribute("aria-current");
  open = topic;
  topic.row.setAttribute("aria-current", "true");
  const facts = npmi.map((name) => `NPMI ${name} ${decimal(topic.npmi[name])}`);
  if (probabilistic) facts.unshift(`${percent(topic.share, 2)} of the training tokens`);
  byId("name").textContent = `Topic ${topic.number}`;
  byId("facts").textContent = facts.join(" · ");
  byId("words").replaceChildren(...topic.words.map(wordColumn));
  byId("match").replaceChildren(...(topic.match ? matchNote(topic.match) : []));
  byId("documents").replaceChildren(...Object.entries(topic.documents).map(documentList));
  byId("detail").scrollTop = 0;
}

function reveal(topic) {
  if (!listed.includes(topic)) search("");
  drawRows(listed.indexOf(topic) + ROWS_AHEAD);
  drawTopic(topic);
  topic.row.scrollIntoView({ block: "nearest" });
}

function search(text) {
  byId("search").value = text;
  drawList();
}

function follow(hash) {
  const topic = /^#\d+$/.test(hash) && topics[Number(hash.slice(1))];
  if (topic) reveal(topic);
}

byId("order").append(...orders.map(([name]) => new Option(name)));
byId("order").onchange = byId("search").oninput = drawList;
list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) drawRows(list.children.length + ROWS_AHEAD);
};
byId("browser").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && event.target !== byId("order") && listed[listed.indexOf(open) + step];
  if (!next) return;
  event.preventDefault();
  reveal(next);
};
document.onclick = ({ target }) => {
  follow(target.closest("a")?.hash);
  if (target.closest("blockquote a")) byId("browser").scrollIntoView();
};
window.onhashchange = () => follow(location.hash);
drawList();
follow(location.hash);
