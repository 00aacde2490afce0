// One topic, opened to show why it was won or lost. topic_details.py makes its data.
const WORDS_MATCHED = 12; // query words shown for a document

const fromTemplate = (id) => byId(id).content.cloneNode(true);
const weightText = (weight) => (weight < 0.01 ? "<0.01" : weight.toFixed(2));

function numberCell(label, ...children) {
  const cell = node("td", { className: "number" }, children);
  cell.dataset.label = label;
  return cell;
}

function documentView(topic, number) {
  const [docid, grade] = [topic.docids[number], topic.grades[number]];
  const relevant = grade >= data.level;
  const judgment = grade < 0 ? "unjudged" : !relevant ? "not relevant" : grade > 1 ? `relevant, grade ${grade}` : "relevant";
  const text = details.texts && Object.hasOwn(details.texts, docid) && details.texts[docid];
  return [
    node("b", {}, docid),
    node("span", { className: relevant ? "grade relevant" : "grade" }, judgment),
    text && node("div", { className: "opening", dir: "auto" }, text),
  ];
}

// Which of the document's words stood for each query word, and which query words it lacks.
function matchesView({ why }, docid) {
  if (!why || !Object.hasOwn(why.matches, docid)) return null;
  const found = why.matches[docid].filter(([, words]) => words.length);
  const lacking = why.matches[docid].filter(([, words]) => !words.length).map(([word]) => word);
  const weighted = ([word, weight], place) => [place > 0 && ", ", node("mark", { dir: "auto" }, word), `\u00a0${weightText(weight)}`];
  const match = ([word, words]) => node("span", {}, node("bdi", {}, word), " → ", words.map(weighted));
  const few = (items) => [...items.slice(0, WORDS_MATCHED), ...(items.length > WORDS_MATCHED ? ["…"] : [])];
  const lacks = lacking.length > 0 && node("span", { className: "loss" }, `no match: ${few(lacking).join(", ")}`);
  return node("div", { className: "matches" }, few(found.map(match)), lacks);
}

function termsView({ terms }) {
  const translation = ([word, weight, source], place) => [
    place > 0 && ", ",
    node("bdi", {}, word),
    muted(`\u00a0${weightText(weight)}\u00a0${source}`),
  ];
  const none = () => node("span", { className: "loss" }, "no word of the collection stands for it");
  const term = ([word, translations]) => [
    node("dt", { dir: "auto" }, word),
    node("dd", {}, translations.length ? translations.map(translation) : none()),
  ];
  return [node("h4", {}, "What each query word was searched as, with its weight and source"), node("dl", {}, terms.map(term))];
}

function queryView({ name, score, cell }, metric) {
  return [
    node("h3", {}, `${name}: ${metric} ${score.toFixed(4)}`),
    "query" in cell ? node("p", {}, "Query: ", node("bdi", {}, cell.query)) : node("p", {}, muted("Its query is not on record.")),
    cell.why && termsView(cell.why),
  ];
}

function hitsView({ name, cell }, topic) {
  const hit = (number) => node("li", {}, documentView(topic, number), matchesView(cell, topic.docids[number]));
  return [node("h3", {}, `First hits of ${name}`), cell.hits ? node("ol", {}, cell.first.map(hit)) : muted("It found nothing.")];
}

function relevantView(topic, sides) {
  if (!topic.relevant) return node("p", {}, "The qrels have no relevant document for this topic.");
  const rankCell = (number) => ({ name, cell }) => {
    const rank = cell.ranks[number] ? `rank ${cell.ranks[number]}` : `not among its ${counted(cell.hits, "hit")}`;
    return numberCell(name, node("b", {}, rank), matchesView(cell, topic.docids[number]));
  };
  const row = (number) =>
    node("tr", {}, node("td", { className: "text" }, documentView(topic, number)), sides.map(rankCell(number)));
  const head = node("tr", {}, ["Document", ...sides.map(({ name }) => name)].map((name) => node("th", {}, name)));
  const table = (numbers) => node("table", {}, node("thead", {}, head.cloneNode(true)), node("tbody", {}, numbers.map(row)));
  const numbers = [...Array(topic.relevant).keys()];
  const rest = numbers.splice(details.described);
  return node(
    "div",
    { id: "relevant" },
    node("h3", {}, `Where the ${topic.relevant > 1 ? counted(topic.relevant, "relevant document") : "relevant document"} ranked`),
    table(numbers),
    rest.length > 0 && node("details", {}, node("summary", {}, `The other ${rest.length}`), table(rest)),
  );
}

function limitsView(sides) {
  if (!details.texts) return fromTemplate("without-index");
  return sides.some(({ cell }) => cell.cut) && fromTemplate("cut");
}

function drawTopic({ run, other, metric, open }) {
  byId("topic").hidden = !(open && details);
  if (byId("topic").hidden) return;
  const topic = details.topics[open.position];
  const sides = [...new Set([run, other])].map((place) => ({
    name: data.runs[place],
    score: data.scores[place][metric][open.position],
    cell: topic.runs[place],
  }));
  const columns = (content) => node("div", { className: "sides" }, sides.map((side) => node("div", {}, content(side))));
  fill(byId("topic-name"), `Topic ${open.id}`, open.query && `: ${open.query}`);
  fill(
    byId("topic-body"),
    limitsView(sides),
    columns((side) => queryView(side, data.metrics[metric])),
    sides.some(({ cell }) => cell.why) && fromTemplate("key-to-words"),
    relevantView(topic, sides),
    columns((side) => hitsView(side, topic)),
  );
}
