// The address holds the view: "#q=WORDS&verdict=V" for a search, or "#ID" for a place.
const search = document.querySelector("nav input"), filter = document.querySelector("nav select");
const part = name => document.getElementById(":" + name);
const homes = new Map(), indexes = new Map();
let entries = [], glossary, shown = "";

function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "");
  return plain.match(/\p{L}+|\p{N}+/gu) ?? [];
}

function indexOf(entry) {
  if (!indexes.has(entry)) {
    const line = text => ` ${wordsOf(text).join(" ")} `;
    const texts = [...entry.querySelectorAll("p, dt, dd, td, h4")].map(each => each.textContent);
    for (const folded of entry.querySelectorAll("noscript")) {
      texts.push(folded.textContent.replace(/<math>.*?<\/math>|<[^>]*>/g, " "));
    }
    indexes.set(entry, {
      title: line(entry.querySelector("h4").textContent), main: line(entry.dataset.main ?? ""),
      paper: line(entry.dataset.paper), id: line(entry.id), body: line(texts.join(" ")),
    });
  }
  return indexes.get(entry);
}

// 0 if it does not match. A word may be the start of one, but 6 does not find 60.
function rank(entry, query) {
  const words = wordsOf(query);
  if (!words.length) return query.trim() ? Number(entry.textContent.includes(query.trim())) : 1;
  if (entry.id === query.trim()) return 20;
  const {title, main, paper, id, body} = indexOf(entry);
  const has = (text, word) => text.includes(/\d/.test(word) ? ` ${word} ` : ` ${word}`);
  // Formulas are full of numbers, so in the body one counts only after the word typed before it.
  const inBody = (word, at) => has(body, at && /\d/.test(word) ? `${words[at - 1]} ${word}` : word);
  if (!words.every((word, at) => has(title + paper + id, word) || inBody(word, at))) return 0;
  const own = words.filter(word => has(title, word) || !has(paper, word));
  const phrase = ` ${own.join(" ")} `;
  const tests = [
    title === phrase, main === phrase, title.includes(phrase), own.every(word => has(title, word)),
    own.every(word => has(id, word)), body.includes(phrase), true,
  ];
  const tier = own.length ? tests.length - tests.indexOf(true) : 3;
  return 2 * tier + ("main" in entry.dataset);
}

function render() {
  const hash = location.hash.slice(1), view = new URLSearchParams(hash.includes("=") ? hash : "");
  const query = view.get("q") ?? "", verdict = view.get("verdict") ?? "";
  if (search.value !== query) search.value = query;
  filter.value = verdict;
  if (String(view) === shown) return false;
  shown = String(view);
  for (const [entry, home] of homes) home.replaceWith(entry);
  homes.clear();
  const isNarrowed = Boolean(query.trim() || verdict);
  const found = entries
    .filter(entry => isNarrowed && (!verdict || entry.dataset.verdict?.split(" ").includes(verdict)))
    .map(entry => [rank(entry, query), entry]).filter(([score]) => score).sort((a, b) => b[0] - a[0]);
  for (const [, entry] of found) {
    homes.set(entry, document.createComment(""));
    entry.before(homes.get(entry));
    part("matches").lastElementChild.append(entry);
  }
  for (const section of document.querySelectorAll("main > section")) {
    section.hidden = isNarrowed !== (section === part("matches"));
  }
  part("matches").firstElementChild.textContent = `${found.length} of ${entries.length} entries match.`;
  return true;
}

// The browser scrolls before the view is rebuilt, so it is done again after.
function arrive() {
  if (!render()) return;
  const target = document.getElementById(history.state?.at ?? location.hash.slice(1));
  if (target) target.scrollIntoView(); else scrollTo(0, 0);
}

function narrow({target}) {
  const fields = [["q", search.value], ["verdict", filter.value]].filter(([, value]) => value);
  const goesOn = target === search && history.state?.isTyped;  // one step of history for a search
  const address = "#" + new URLSearchParams(fields);
  history[goesOn ? "replaceState" : "pushState"]({isTyped: target === search}, "", address);
  if (entries.length) arrive();
}

function unfold(details) {
  const folded = details.querySelector("noscript");
  if (folded) folded.outerHTML = folded.textContent;
  for (const link of details.querySelectorAll(".terms > a")) {
    glossary ??= Object.assign(document.createElement("template"), {innerHTML: part("notation").textContent});
    const copy = glossary.content.getElementById(link.hash.slice(1)).cloneNode(true);
    copy.removeAttribute("id");
    link.replaceWith(copy);
  }
}

search.addEventListener("input", narrow);
filter.addEventListener("input", narrow);
addEventListener("popstate", () => entries.length && arrive());
document.addEventListener("toggle", ({target}) => target.open && unfold(target), true);
document.addEventListener("click", ({target}) => {
  const left = target.closest("a") && part("matches").contains(target) && target.closest("article");
  if (left) history.replaceState({at: left.id}, "");  // Back returns to this entry
  if (target.matches("button")) {
    document.body.classList.toggle("everything", target.value === "everything");
    print();
  }
});
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll(".everything .claim details:not([open])")]
    .filter(details => details.firstChild.textContent === "Steps");
  for (const details of closed) { unfold(details); details.open = true; }
  addEventListener("afterprint", () => {
    for (const details of closed) details.open = false;
    document.body.classList.remove("everything");
  }, {once: true});
});
document.querySelector(".controls").hidden = false;
document.addEventListener("DOMContentLoaded", () => {
  entries = [...document.querySelectorAll("article.claim"), ...document.querySelectorAll("article.exhibit")];
  for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
  arrive();
});
