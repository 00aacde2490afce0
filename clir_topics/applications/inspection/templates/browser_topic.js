// The open topic: its words, its match in another model, and its documents. report.py makes the data.
const OPENING = 280; // characters shown of a document that is not open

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
      .map(({ spelling, topics: uses }) => [spelling, shareIn(now.open, uses)]),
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
  const distance = muted(`Topic ${other_topic}, at a symmetric KL of ${decimal(symmetric_kl)} bits. 0 would be the same topic.`);
  return [node("h3", {}, "Its match among the compared topics"), distance, lines];
}

function drawTopic(now) {
  const topic = now.open;
  byId("detail").hidden = !topic;
  fill(byId("name"), topic && `Topic ${topic.number}`);
  if (!topic) return;
  const coherences = npmi.map((name) => `${name} ${decimal(topic.npmi[name])}`).join(", ");
  const share = probabilistic && `${percent(topic.share, 2)} of the training text. `;
  fill(byId("facts"), share, coherences && `Coherence (NPMI, from −1 to 1): ${coherences}.`);
  fill(byId("junk"), `Likely junk: ${topic.junk}.`).hidden = !topic.junk;
  fill(byId("words"), topic.words.map((words, side) => wordColumn(now, words, side)));
  fill(byId("match"), topic.match && matchNote(topic.match));
  fill(byId("documents"), Object.entries(topic.documents).map((side) => documentList(now, side)));
  if (topic !== shown.open) byId("detail").scrollTop = 0;
}
