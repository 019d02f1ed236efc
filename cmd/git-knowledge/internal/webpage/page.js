// @ts-check
// Filters and orders the findings. The page is whole without it.
"use strict";

/** How many findings are listed at a time. With thousands, each key would take seconds. */
const batch = 200;

document.documentElement.classList.add("loading");
addEventListener("DOMContentLoaded", () => {
  const form = /** @type {HTMLFormElement | null} */ (document.getElementById("filters"));
  if (form) start(form);
  document.documentElement.classList.remove("loading");
});

/**
 * Returns a text without case or accents.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}

/**
 * Colours the part of each bar that some findings cover.
 * @param {HTMLElement[]} cards
 */
function plot(cards) {
  const highest = Number(document.getElementById("plot")?.dataset.highest);
  const repeats = cards.flatMap((card) => (card.dataset.bars ? [card.dataset.bars.split(" ").map(Number)] : []));
  document.querySelectorAll("rect.covered").forEach((bar, n) => {
    const height = (100 * repeats.reduce((sum, own) => sum + own[n], 0)) / highest;
    bar.setAttribute("height", height + "%");
    bar.setAttribute("y", 100 - height + "%");
  });
}

/** @param {HTMLElement} card */
function textOf(card) {
  return folded([...card.querySelectorAll(".claim, .warning, .kind, dd")].map((part) => part.textContent).join("\n"));
}

/** @param {HTMLFormElement} form */
function start(form) {
  const [list, shown, more] = ["findings", "shown", "more"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
  const showAll = /** @type {HTMLElement} */ (form.querySelector("button"));
  const search = /** @type {HTMLInputElement} */ (form.elements.namedItem("words"));
  const cards = /** @type {HTMLElement[]} */ ([...list.children]);
  /** @type {string[] | undefined} */
  let texts;
  let matches = cards;

  /** @param {FormData} asked */
  function update(asked) {
    const words = folded(String(asked.get("words") ?? "")).split(/\s+/).filter(Boolean);
    /** @type {(card: HTMLElement, name: string) => boolean} */
    const chosen = (card, name) => !asked.get(name) || asked.getAll(name).includes(card.dataset[name] ?? "");
    /** @param {HTMLElement} card */
    const rank = (card) => Number(card.dataset[String(asked.get("order"))]?.replaceAll("-", "") ?? 0);
    matches = cards
      .filter((card, n) => chosen(card, "kind") && chosen(card, "trust") && words.every((word) => (texts ??= cards.map(textOf))[n].includes(word)))
      .sort((a, b) => rank(b) - rank(a));
    showAll.hidden = matches.length === cards.length;
    shown.textContent = showAll.hidden ? "" : `${matches.length} of ${cards.length} match.`;
    plot(matches);
    list.replaceChildren();
    listUpTo(batch);
  }

  /** @param {number} count */
  function listUpTo(count) {
    for (const card of matches.slice(list.children.length, count)) list.append(card);
    const left = matches.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = `List ${Math.min(left, batch)} more, of ${left}`;
  }

  /** Opens the finding that the address names. */
  function reveal() {
    const card = cards.find((card) => "#" + card.id === location.hash);
    if (!card) return;
    if (!matches.includes(card)) form.reset();
    listUpTo(matches.indexOf(card) + 1);
    card.querySelector("details")?.setAttribute("open", "");
    card.scrollIntoView({ block: "nearest" });
    card.querySelector("summary")?.focus();
  }

  form.hidden = false;
  form.addEventListener("input", () => update(new FormData(form)));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    update(new FormData());
    search.focus(); // the button is gone
  });
  more.addEventListener("click", () => {
    const next = list.children.length;
    listUpTo(next + batch);
    matches[next].querySelector("summary")?.focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    }
  });
  addEventListener("hashchange", reveal);
  // By now a browser has filled the form in again, if one has come back to the page.
  addEventListener("pageshow", () => {
    update(new FormData(form));
    reveal();
  });
  update(new FormData());
}
