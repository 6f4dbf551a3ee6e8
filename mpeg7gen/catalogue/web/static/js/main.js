// Shows the page for the address, and tells it when the collection changes.
//
// A view is a function of (arguments, signal, key). It gives { title, element }, and may add `update(arguments)`, which
// follows a change of address in place, and `refresh()`. The signal says when the view is left.

import { el, fill } from "./dom.js";
import { capital, count } from "./format.js";
import { empty } from "./parts.js";
import { Refusal, address, ask } from "./server.js";
import { collection } from "./views/collection.js";
import { programme } from "./views/programme.js";
import { search } from "./views/search.js";
import { status } from "./views/status.js";
import { structure } from "./views/structure.js";

const VIEWS = { "/": collection, "/search": search, "/structure": structure, "/status": status };
const PULSE_MILLISECONDS = 2000;

const [main, notice, form] = ["main", "notice", "search"].map((id) => document.getElementById(id));
let current = {};

async function show({ isFirst = false, isReturn = false } = {}) {
  const path = location.pathname;
  const parameters = new URLSearchParams(location.search);
  if (current.path === path && current.view?.update) return current.view.update(parameters);

  current.leaving?.abort();
  const visit = (current = { path, leaving: new AbortController() });
  form.q.value = path === "/search" ? (parameters.get("q") ?? "") : "";
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.ariaCurrent = link.pathname === path ? "page" : null;
  const key = path.match(/^\/programmes\/(\w+)$/)?.[1];
  const view = await ((key ? programme : VIEWS[path]) ?? missing)(parameters, visit.leaving.signal, key).catch(failure);
  if (visit !== current) return;
  visit.view = view;
  document.title = `${view.title} · Catalogue`;
  fill(main, view.element);
  if (!isFirst) main.focus({ preventScroll: true });
  scrollTo(0, isReturn ? (history.state?.scroll ?? 0) : 0);
}

async function missing() {
  throw new Refusal("There is no such page.", 404);
}

function failure(error) {
  if (!(error instanceof Refusal) && error.name !== "AbortError") reportError(error);
  const title = error.status === 404 ? "Not found" : "That did not work";
  return { title, element: empty(title, error.message, " ", el("a", { href: "/" }, "Back to the collection")) };
}

// The moments of one programme share one step of the history.
function go(url) {
  const isSameProgramme = url.pathname === location.pathname && url.pathname.startsWith("/programmes/");
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  history[isSameProgramme ? "replaceState" : "pushState"]({}, "", url);
  show();
}

function say(message) {
  notice.hidden = !message;
  if (notice.textContent !== message) notice.textContent = message;
}

async function pulse(last) {
  let generation = last;
  try {
    if (!document.hidden || last === undefined) {
      const progress = await ask("progress");
      const indexing = progress.waiting > 1 ? `Indexing: ${count(progress.waiting, "description")} to go.` : "";
      say(progress.problem ? `${capital(progress.problem)}. What was indexed is still shown.` : indexing);
      if (last !== undefined && (progress.generation !== last || current.view?.isLive)) await current.view?.refresh?.();
      if (current.view || last === undefined) generation = progress.generation;
    }
  } catch (error) {
    if (error instanceof Refusal) say(error.message);
  }
  setTimeout(pulse, PULSE_MILLISECONDS, generation ?? null);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.hasAttribute("download") || link.target) return;
  event.preventDefault();
  if (link.hash) document.querySelector(link.hash).focus();
  else go(new URL(link.href));
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select")) return;
  event.preventDefault();
  form.q.select();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const kept = ["/", "/search"].includes(location.pathname) ? location.search : ""; // the chosen facets
  const q = form.q.value.trim();
  current.path = null;
  go(new URL(address(q ? "/search" : "/", kept, { q, order: null, kind: null }), location));
});
addEventListener("popstate", () => {
  if (location.pathname === "/search") current.path = null;
  show({ isReturn: true });
});
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) say(event.reason.message);
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});

history.scrollRestoration = "manual";
await pulse();
show({ isFirst: true, isReturn: true });
