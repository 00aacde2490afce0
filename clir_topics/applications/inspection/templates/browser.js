// The list of topics, its search and its keys. `view` reads the address, and `draw` shows what it read.
const { languages, npmi, topics } = JSON.parse(byId("data").textContent);
const probabilistic = topics[0].share !== null;
const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;
const decimal = (value) => (value === null || value === undefined ? "–" : value.toFixed(2).replace("-0.00", "0.00"));
const list = byId("list");
const ROWS_AHEAD = 60;
const OFFERS = 6; // of words near an unknown one
let vocabularies; // these two once unpacked
let documents;
let shown = {}; // the view that was last drawn

topics.forEach((topic, number) => (topic.number = number));

// An order has a name, a comparison for `sort`, and the figure shown beside a topic.
const bySize = { name: "Largest first", compare: (a, b) => b.share - a.share, figure: ({ share }) => percent(share, 2) };
const byNumber = { name: "By number", compare: (a, b) => a.number - b.number, figure: () => "" };

// Junk goes last, since a topic of digits is very coherent and very stable. `sign` is -1 where less is better.
function byQuality(name, value, sign) {
  const merit = (topic) => sign * (value(topic) ?? -sign * Infinity);
  const compare = (a, b) => Boolean(a.junk) - Boolean(b.junk) || merit(b) - merit(a);
  return { name, compare, figure: (topic) => decimal(value(topic)) };
}

const orders = probabilistic ? { size: bySize, number: byNumber } : { number: byNumber };
for (const name of npmi) orders[`npmi-${name}`] = byQuality(`Most coherent, ${name}`, (topic) => topic.npmi[name], 1);
if (topics.some(({ match }) => match)) orders.stability = byQuality("Most stable", ({ match }) => match?.symmetric_kl, -1);
const [firstOrder] = Object.keys(orders);

// Of a word's weight, if `topic` is among the word's main ones.
const shareIn = (topic, uses) => uses.find(([number]) => number === topic.number)?.[1];

// How well a topic fits a typed word. Below a top word's fit, it is the topic's share of the word, or 0.
const TOP_WORD = 2;
const OWN_NUMBER = 1e4;

function fit(topic, { word, entries }) {
  if (word === String(topic.number)) return OWN_NUMBER;
  const fits = entries.map(({ side, spelling, topics: uses }) => {
    const top = topic.words[side].find(([each]) => each === spelling);
    const share = shareIn(topic, uses);
    return top ? TOP_WORD + top[1] : share === undefined ? 0 : Math.max(share, 0.01);
  });
  return Math.max(0, ...fits);
}

function view() {
  const state = address.read();
  const find = state.find ?? "";
  const order = Object.hasOwn(orders, state.order ?? "") ? state.order : firstOrder;
  const words = lookUp(find, vocabularies ?? []);
  const fits = topics.map((topic) => Math.min(...words.map((word) => fit(topic, word)), OWN_NUMBER));
  const listed = topics
    .filter(({ number }) => fits[number])
    .sort((a, b) => (order === firstOrder && fits[b.number] - fits[a.number]) || orders[order].compare(a, b));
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
  const [numbered, tops, others] = [within(OWN_NUMBER, Infinity), within(TOP_WORD, OWN_NUMBER), within(0, TOP_WORD)];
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

function draw() {
  // `#12` is short for `#topic=12`.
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
  const steps = { ArrowDown: 1, ArrowUp: -1, ...(inList && { PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }) };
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
  if (shown.words.length) shown = {}; // a search that waited for these is drawn anew
  draw();
});
