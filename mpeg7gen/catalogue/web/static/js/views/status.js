// How far the watcher has come, and what could not be described or indexed.

import { el, fill } from "../dom.js";
import { count, moment, number } from "../format.js";
import { ask } from "../server.js";

const COUNTS = {
  waiting: "Waiting",
  running: "Running",
  done: "Described",
  failed: "Failed",
  passed_over: "Not media",
};

function troubles(heading, total, items) {
  return (
    total > 0 && [
      el("h3", {}, heading),
      el(
        "ul.troubles",
        {},
        items.map(({ name, reason, note }) =>
          el(
            "li",
            {},
            el("strong", { dir: "auto" }, name),
            el("span", { dir: "auto" }, reason),
            note && el("small.muted", {}, note),
          ),
        ),
      ),
      total > items.length && el("p.muted", {}, `And ${number(total - items.length)} more.`),
    ]
  );
}

function figures(pairs) {
  return el(
    "dl.figures",
    {},
    pairs.map(([label, value, isBad]) =>
      el(isBad && value ? "div.bad" : "div", {}, el("dt", {}, label), el("dd", {}, number(value))),
    ),
  );
}

function watcher({ ingest, ingestProblem }) {
  if (ingestProblem) return el("p", {}, `The status cannot be read: ${ingestProblem}.`);
  if (!ingest) {
    return el(
      "p.muted",
      {},
      "No watcher has worked for this destination. If one has, give ",
      el("code", {}, "serve"),
      " the same ",
      el("code", {}, "--state"),
      ".",
    );
  }
  const failures = ingest.troubles.map((each) => ({
    ...each,
    note: `${count(each.attempts, "attempt")}, the last on ${moment(each.time)}. ${
      each.set_aside ? "Set aside until it changes, or until someone runs “mpeg7gen retry”." : "It will be tried again."
    }`,
  }));
  return [
    el(
      "p.muted",
      {},
      ingest.watchers ? "The watcher is running." : "No watcher is running.",
      ingest.last_scan && ` The source was last listed on ${moment(ingest.last_scan)}.`,
      ingest.undelivered > 0 && ` ${count(ingest.undelivered, "webhook call")} not yet delivered.`,
    ),
    figures(Object.entries(COUNTS).map(([name, label]) => [label, ingest[name], name === "failed"])),
    troubles("Failures", ingest.failed, failures),
  ];
}

export async function status(_, signal) {
  const element = el("div.narrow.status");
  let shown;

  async function refresh() {
    const answer = await ask("status", {}, signal);
    if (JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    fill(
      element,
      el("div.heading", {}, el("h1", {}, "Status")),
      el("h2", {}, "Ingest"),
      watcher(answer),
      el("h2", {}, "Index"),
      figures([
        ["Programmes", answer.programmes],
        ["To be indexed", answer.waiting],
        ["Left out", answer.refusedCount, true],
      ]),
      troubles("XML files that are left out", answer.refusedCount, answer.refused),
    );
  }

  await refresh();
  return { title: "Status", element, refresh, isLive: true };
}
