// The list of topics and the open one. `view` reads the address, and `draw` shows what it read.
const { languages, npmi, topics } = JSON.parse(byId("data").textContent);
const probabilistic = topics[0].share !== null;
const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;
const decimal = (value) => (value === null || value === undefined ? "–" : (Number(value.toFixed(2)) + 0).toFixed(2));
const list = byId("list");
const ROWS_AHEAD = 60;
const OFFERS = 6; // of words near an unknown one
const OPENING = 280; // characters
let vocabularies; // these two once unpacked
let documents;
let shown = {}; // the view that was last drawn

topics.forEach((topic, number) => (topic.number = number));

// An order has a name, a score that puts the highest first, and the figure shown beside a topic.
// Junk goes last in those that rank by quality, since a topic of digits is very coherent and very stable.
const byQuality = (name, value, sign) => ({
  name,
  score: (topic) => sign * (value(topic) ?? -sign * 1e4) - (topic.junk ? 1e6 : 0),
  figure: (topic) => decimal(value(topic)),
});
const orders = Object.fromEntries([
  ...(probabilistic ? [["size", { name: "Largest first", score: (t) => t.share, figure: (t) => percent(t.share, 2) }]] : []),
  ["number", { name: "By number", score: (t) => -t.number, figure: () => "" }],
  ...npmi.map((name) => [`npmi-${name}`, byQuality(`Most coherent, ${name}`, (t) => t.npmi[name], 1)]),
  ...(topics.some((t) => t.match) ? [["stability", byQuality("Most stable", (t) => t.match?.symmetric_kl, -1)]] : []),
]);
const [firstOrder] = Object.keys(orders);

// 0 unless the topic has the word. Its own number beats a top word, which beats a word that it only uses often.
function fit(topic, { word, entries }) {
  const fits = entries.map(({ side, spelling, topics: uses }) => {
    const top = topic.words[side].find(([each]) => each === spelling);
    const share = uses.find(([number]) => number === topic.number)?.[1];
    return top ? 2 + top[1] : share === undefined ? 0 : Math.max(share, 0.01);
  });
  return Math.max(word === String(topic.number) ? 1e4 : 0, ...fits);
}

function view() {
  const state = address.read();
  const find = state.find ?? "";
  const order = Object.hasOwn(orders, state.order ?? "") ? state.order : firstOrder;
  const words = lookUp(find, vocabularies ?? []);
  const fits = topics.map((topic) => Math.min(...words.map((word) => fit(topic, word)), 1e4));
  const { score } = orders[order];
  const listed = topics
    .filter(({ number }) => fits[number])
    .sort((a, b) => (order === firstOrder && fits[b.number] - fits[a.number]) || score(b) - score(a));
  const open = listed.find(({ number }) => String(number) === state.topic) ?? listed[0];
  return { find, order, words, fits, listed, open, opened: state.document };
}

const marked = (word, side, { words }) =>
  words.some(({ entries }) => entries.some((entry) => entry.side === side && entry.spelling === word)) ? node("mark", {}, word) : word;
const findWord = (word) => address.change({ find: word, topic: shown.open?.number });

function foundView({ words, fits, listed }) {
  if (!words.length) return `${counted(topics.length, "topic")}. The arrow keys move through them, and Enter goes to the words.`;
  if (!vocabularies) return "Searching…";
  const unknown = words.find(({ word, entries }) => !entries.length && !topics.some(({ number }) => word === String(number)));
  if (unknown) {
    const offer = (word) => node("button", { onclick: () => (findWord(word), list.focus()) }, word);
    const offers = nearWords(unknown.word, vocabularies).slice(0, OFFERS).map(offer);
    return [`“${unknown.word}” is unknown to this model.`, offers.length > 0 && [" Known words that start alike:", offers]];
  }
  const unused = words.find((word) => !topics.some((topic) => fit(topic, word)));
  if (unused) return `The model knows “${unused.word}”, but it is too rare or too common to be in any topic.`;
  if (!listed.length) return "No topic has all of these words.";
  const within = (low, high) => listed.filter(({ number }) => fits[number] >= low && fits[number] < high).length;
  const [numbered, tops, others] = [within(1e4, Infinity), within(2, 1e4), within(0, 2)];
  const readings = words.flatMap(({ entries }) => entries.map(({ side, spelling }) => `${spelling} (${languages[side]})`));
  return [
    numbered > 0 && "One topic has this number. ",
    tops > 0 && `${counted(tops, "topic")} ${tops > 1 ? "have" : "has"} this among the top words. `,
    others > 0 && `${counted(others, tops ? "other topic" : "topic")} ${others > 1 ? "use" : "uses"} it much, below the top words. `,
    readings.length > 0 && `Read as ${[...new Set(readings)].join(", ")}.`,
  ];
}

// Rows are made as the reader nears them, which keeps thousands of topics quick.
function addRows(now, end) {
  const line = (words, side) => node("div", { className: "line", dir: "auto" }, words.map(([word]) => [marked(word, side, now), " "]));
  for (const topic of now.listed.slice(list.children.length, end)) {
    const row = node(
      "div",
      { id: `row-${topic.number}`, role: "option", className: topic.junk ? "junk" : "", ariaSelected: String(topic === now.open) },
      node("b", {}, topic.number),
      node("div", {}, topic.words.map(line)),
      muted(orders[now.order].figure(topic), topic.junk && node("span", { className: "tag" }, "junk")),
    );
    list.appendChild(row).onclick = () => address.change({ topic: topic.number, document: "" });
  }
}

function drawList(now) {
  const fresh = now.find !== shown.find || now.order !== shown.order;
  if (fresh) {
    fill(byId("found"), foundView(now));
    fill(list).scrollTop = 0;
    addRows(now, ROWS_AHEAD);
  }
  list.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
  if (!now.open) return list.removeAttribute("aria-activedescendant");
  const reveal = !("order" in shown) || (!fresh && now.open !== shown.open);
  if (reveal) addRows(now, now.listed.indexOf(now.open) + ROWS_AHEAD);
  const row = byId(`row-${now.open.number}`);
  row?.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", `row-${now.open.number}`);
  if (reveal) row.scrollIntoView({ block: "nearest" });
}

function wordColumn(now, words, side) {
  const bar = ([word, weight], place) => {
    const properties = { id: `word-${side}-${place}`, onclick: () => findWord(word), title: "Find the topics with this word" };
    const button = node("button", properties, node("span", {}, marked(word, side, now)), muted(weight.toFixed(3)));
    button.style.setProperty("--bar", percent(weight / words[0][1], 1));
    return button;
  };
  const further = new Map(
    now.words
      .flatMap(({ entries }) => entries)
      .filter((entry) => entry.side === side && !words.some(([word]) => word === entry.spelling))
      .map(({ spelling, topics: uses }) => [spelling, uses.find(([number]) => number === now.open.number)?.[1]]),
  );
  const note = ([word, share]) =>
    share !== undefined && node("p", {}, node("mark", {}, word), muted(` has ${percent(share, 0)} of its weight in this topic.`));
  return node("div", {}, node("h3", {}, languages[side]), words.length ? words.map(bar) : muted("No words."), [...further].map(note));
}

function documentList(now, [language, found]) {
  const entry = ([id, weight], place) => {
    const [key, versions] = [`${language}:${id}`, documents?.get(id) ?? {}];
    const isOpen = key === now.opened;
    const onclick = () => address.change({ topic: now.open.number, document: isOpen ? "" : key });
    const label = `${probabilistic ? percent(weight, 0) : decimal(weight)} · ${id}`;
    const version = ([code, text]) => node("div", {}, node("h4", {}, code), node("div", { dir: "auto" }, text));
    const text = versions[language] ?? "";
    return node(
      "div",
      { className: "document" },
      node("button", { id: `document-${language}-${place}`, ariaExpanded: String(isOpen), onclick }, label),
      isOpen
        ? node("div", { className: "versions" }, Object.entries(versions).map(version))
        : node("div", { dir: "auto" }, text.slice(0, OPENING), text.length > OPENING && "…"),
    );
  };
  return [node("h3", {}, `Top documents, ${language}`), found.length ? found.map(entry) : muted("No document of the corpus has this topic.")];
}

function matchNote({ other_topic, symmetric_kl, other_words }) {
  const lines = Object.values(other_words).map((words) => node("div", { dir: "auto" }, words.join(" ")));
  return [node("h3", {}, "In the other run"), muted(`Topic ${other_topic}, ${decimal(symmetric_kl)} bits away`), lines];
}

function drawTopic(now) {
  const topic = now.open;
  byId("detail").hidden = !topic;
  fill(byId("name"), topic && `Topic ${topic.number}`);
  if (!topic) return;
  const facts = npmi.map((name) => `NPMI ${name} ${decimal(topic.npmi[name])}`);
  if (probabilistic) facts.unshift(`${percent(topic.share, 2)} of the training tokens`);
  fill(byId("facts"), facts.join(" · "));
  fill(byId("junk"), `Likely junk: ${topic.junk}.`).hidden = !topic.junk;
  fill(byId("words"), topic.words.map((words, side) => wordColumn(now, words, side)));
  fill(byId("match"), topic.match && matchNote(topic.match));
  fill(byId("documents"), Object.entries(topic.documents).map((side) => documentList(now, side)));
  if (topic !== shown.open) byId("detail").scrollTop = 0;
}

function draw() {
  if (/^#\d+$/.test(location.hash)) history.replaceState(null, "", `#topic=${location.hash.slice(1)}`);
  const [now, focused] = [view(), document.activeElement.id];
  if (byId("search").value !== now.find) byId("search").value = now.find;
  byId("order").value = now.order;
  byId("order").options[0].text = now.words.length ? "Best match first" : orders[firstOrder].name;
  drawList(now);
  drawTopic(now);
  if (focused && document.activeElement.id !== focused) (byId(focused) ?? list).focus({ preventScroll: true });
  shown = now;
}

function onKey(event) {
  const { listed, open } = shown;
  if (!open || event.target === byId("order") || event.altKey || event.ctrlKey || event.metaKey) return;
  const inList = event.target === list;
  const steps = { ArrowDown: 1, ArrowUp: -1, ...(inList && { PageDown: 10, PageUp: -10, End: 1e9, Home: -1e9 }) };
  if (event.key in steps) {
    const place = Math.max(0, Math.min(listed.length - 1, listed.indexOf(open) + steps[event.key]));
    address.change({ topic: listed[place].number, document: "" }, "arrows");
  } else if (event.key === "Enter" && (inList || event.target === byId("search"))) {
    address.change({ topic: open.number }, "arrows");
    byId("words").querySelector("button")?.focus();
  } else if (event.key === "Escape" && byId("detail").contains(event.target)) {
    list.focus();
  } else {
    return;
  }
  event.preventDefault();
}

fill(byId("order"), Object.entries(orders).map(([key, { name }]) => new Option(name, key)));
byId("order").onchange = () => address.change({ order: byId("order").value, topic: shown.open?.number });
byId("search").oninput = () => address.change({ find: byId("search").value }, "typing");
byId("browser").onkeydown = onKey;
list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) addRows(shown, list.children.length + ROWS_AHEAD);
};
for (const link of document.querySelectorAll("blockquote a")) link.onclick = () => byId("browser").scrollIntoView();
address.follow(draw);
unpack("details").then((details) => {
  vocabularies = details.vocabularies.map((data, side) => new Vocabulary(data, side));
  documents = new Map(details.documents);
  if (shown.words.length) shown = {};
  draw();
});
