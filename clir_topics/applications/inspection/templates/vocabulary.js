// Finds a typed word in one language's vocabulary. word_forms.py makes the data, and explains the rules.
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
const lower = (text) => text.normalize("NFC").toLowerCase();

class Vocabulary {
  constructor(data, side) {
    Object.assign(this, data, { side });
    this.foldedRules = this.rules.map((rule) => rule.map(fold));
    this.byTerm = Vocabulary.numbered(this.terms);
    this.bySpelling = Vocabulary.numbered(this.spellings);
  }

  static numbered(words) {
    const numbers = new Map();
    words.map(fold).forEach((word, number) => numbers.get(word)?.push(number) ?? numbers.set(word, [number]));
    return numbers;
  }

  // The entries of which `word` is a form, whatever its case and accents. An exact one has the same accents.
  find(word) {
    const folded = fold(word);
    const forms = (this.bySpelling.get(folded) ?? []).map((number) => [number, this.spellings[number]]);
    this.foldedRules.forEach(([before, cut, after], rule) => {
      if (!(folded.startsWith(before) && folded.endsWith(after))) return;
      const term = folded.slice(before.length, folded.length - after.length) + cut;
      for (const number of this.byTerm.get(term) ?? []) {
        if (this.accepted[number].includes(rule)) forms.push([number, this.form(number, rule)]);
      }
    });
    return forms.map(([number, form]) => ({
      side: this.side,
      spelling: this.spellings[number],
      topics: this.topics[number],
      exact: lower(form) === lower(word),
    }));
  }

  form(number, rule) {
    const [before, cut, after] = this.rules[rule];
    return before + this.terms[number].slice(0, this.terms[number].length - cut.length) + after;
  }

  // The words of the topics that start so, once folded.
  startingWith(start) {
    const numbers = [...this.bySpelling].flatMap(([word, own]) => (word.startsWith(start) ? own : []));
    return numbers.filter((number) => this.topics[number].length).map((number) => this.spellings[number]);
  }
}

// The words that share the longest start with an unknown one, shortest first: all of it, or 4 letters at least.
function nearWords(word, vocabularies) {
  const start = fold(word).slice(0, 20);
  for (let length = start.length; length >= Math.min(start.length, 4); length--) {
    const near = vocabularies.flatMap((vocabulary) => vocabulary.startingWith(start.slice(0, length)));
    if (near.length) return [...new Set(near)].sort((a, b) => a.length - b.length);
  }
  return [];
}

// Each typed word with its entries in all the vocabularies. An unknown one is cut as an analyzer would cut it:
// at punctuation, and Chinese, Japanese and Korean into pairs of characters.
function lookUp(text, vocabularies) {
  const entry = (word) => {
    const found = vocabularies.flatMap((vocabulary) => vocabulary.find(word));
    return { word, entries: found.some(({ exact }) => exact) ? found.filter(({ exact }) => exact) : found };
  };
  const pieces = (word) =>
    /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{3,}$/u.test(word)
      ? [...word].slice(1).map((character, place) => [...word][place] + character)
      : (word.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [word]);
  return (text.match(/\S+/g) ?? []).map(entry).flatMap((whole) => (whole.entries.length ? whole : pieces(whole.word).map(entry)));
}
