// Sphinx finds the pages, and calls `score` on each result. This points the result at the best
// place on its page, and gives it an excerpt. book_search.py writes PLACES.
var Scorer = {
  // Sphinx's usual weights, which a scorer has to repeat.
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,

  score(result) {
    const [page, , anchor, , score, , kind] = result;
    const patterns = queryPatterns(new URLSearchParams(location.search).get("q"));
    const [best] = PLACES[page]
      .filter((place) => !anchor || place.anchor === anchor)
      .map((place) => ({ ...place, relevance: relevance(place, patterns) }))
      .sort((a, b) => b.relevance - a.relevance);
    if (!best) return score;
    const pageTitle = PLACES[page][0].title;
    result[1] = best.title === pageTitle ? pageTitle : `${pageTitle} > ${best.title}`;
    result[2] = best.anchor;
    result[3] = excerpt(best, patterns);
    // For a term of the glossary, the lesson that explains it comes before the entry.
    if (kind === "index") return 100 + score + page.startsWith("notebooks/");
    return best.relevance + (kind === "object" ? score : 0);
  },
};

// The whole phrase, and then each word that matters. "pruning" also finds "pruned".
function queryPatterns(query) {
  const words = splitQuery(query.toLowerCase());
  const pattern = (word) => {
    let stem = new Stemmer().stemWord(word);
    while (!word.startsWith(stem)) stem = stem.slice(0, -1);
    return stem.length > 2 ? `${stem}\\w*` : `${word}\\b`;
  };
  const phrase = words.map(pattern).join("\\W+");
  const each = words.filter((word) => !stopwords.has(word)).map(pattern);
  return [phrase, ...each].map((source) => new RegExp(`\\b${source}`, "gi"));
}

function relevance({ title, text }, [phrase, ...words]) {
  const count = (pattern, within) => within.match(pattern)?.length ?? 0;
  const found = words.filter((word) => count(word, `${title} ${text}`)).length;
  const shareOfTitle = (title.match(phrase)?.[0].length ?? 0) / title.length;
  return (shareOfTitle && 20 + 30 * shareOfTitle) + 2 * Math.min(count(phrase, text), 9) + found;
}

// The words around the first match, or the opening words if the title matches.
function excerpt({ title, text }, patterns) {
  const matches = title.match(patterns[0]) ? [] : patterns.map((pattern) => text.search(pattern));
  const at = matches.find((index) => index >= 0) ?? 0;
  const start = at < 100 ? 0 : text.indexOf(" ", at - 80) + 1;
  const end = text.indexOf(" ", start + 220);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}
