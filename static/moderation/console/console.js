/** The live console: polls the show's standing, and sends the producer's acts. */

import { fill, h } from "../../widget/core/dom.js";
import { drawCharts } from "./charts.js";
import { call, part, repeat } from "./desk.js";
import { Feed, isAimedAt } from "./feed.js";
import { Lines } from "./lines.js";

const POLL_MS = 800;
const CHART_MS = 5000;
const TOAST_MS = 8000;
const { minutes } = /** @type {HTMLElement} */ (document.querySelector(".hb-console")).dataset;
/** What each act that can be undone says afterwards. @type {Record<string, (name: string) => string>} */
const DONE = {
  approve: (name) => `${name}’s comment is published.`,
  remove: (name) => `${name}’s comment is removed.`,
  time_out: (name) => `${name} is timed out for ${minutes} minutes.`,
  ban: (name) => `${name} is banned.`,
};
/** @type {Record<string, {state: string, label: string, act: string}>} */
const MOVES = {
  scheduled: { state: "Scheduled", label: "Go live now", act: "start" },
  live: { state: "Live", label: "End the show", act: "end" },
  ended: { state: "Ended", label: "Go live again", act: "start" },
};

const poll = repeat(update, POLL_MS);
const feed = new Feed(actOn, poll);
const held = new Lines(part("held"), actOn);
const pinned = new Lines(part("pinned"), actOn, ["unpin"]);
let toastTimer = 0;
/** Rises as an act starts and as it ends. A poll that spans either may tell of the past. */
let epoch = 0;
let acting = 0;

async function update() {
  const asked = epoch;
  try {
    const standing = await feed.update();
    if (asked == epoch && !acting) drawStanding(standing);
    part("trouble").hidden = true;
  } catch (error) {
    const trouble = `This page is out of date. ${/** @type {Error} */ (error).message}`;
    if (part("trouble").textContent != trouble) part("trouble").textContent = trouble;
    part("trouble").hidden = false;
  }
}

/** @param {any} standing */
function drawStanding(standing) {
  const move = MOVES[standing.state];
  Object.assign(part("state"), {
    className: `hb-state ${standing.state}`,
    textContent: move.state,
  });
  Object.assign(part("move"), { hidden: false, textContent: move.label, value: move.act });
  for (const name of ["viewers", "rate", "hearts"]) {
    const digits = standing[name] < 10 ? 1 : 0;
    part(name).textContent = standing[name].toLocaleString(undefined, {
      maximumFractionDigits: digits,
    });
  }

  const { slow_seconds: slow, members_only, raid } = part("rules").elements;
  if (![...slow.options].some(({ value }) => value == standing.slow_seconds)) {
    slow.add(new Option(`${standing.slow_seconds} s`, standing.slow_seconds));
  }
  if (slow.value != standing.slow_seconds) slow.value = standing.slow_seconds;
  members_only.checked = standing.members_only;
  raid.checked = standing.raid;
  part("raid").hidden = !standing.raid;
  part("say").hidden = standing.state != "live";

  pinned.set(standing.pinned);
  part("held-count").textContent = standing.held_count.toLocaleString();
  // New ones join at the end. Under the mouse, only the producer's own acts take any away.
  const kept = isAimedAt(part("held-scroller")) ? held.rows : [];
  held.set([...new Map([...kept, ...standing.held].map((row) => [row.id, row])).values()]);
}

/** @param {Record<string, string>} form @returns {Promise<{entry: number?} | undefined>} Nothing, if refused. */
async function act(form) {
  epoch++;
  acting++;
  try {
    return await call("act", form);
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  } finally {
    epoch++;
    acting--;
    poll();
  }
}

/** @type {import("./lines.js").OnAct} */
async function actOn(name, row) {
  if (name == "author") return feed.showAuthor(row.user_id, row.user);
  const answer = await act({ act: name, comment: row.id });
  if (!answer) return;
  held.set(held.rows.filter(({ id }) => id != row.id));
  if (answer.entry && name in DONE) toast(DONE[name](row.user), answer.entry);
}

/** @param {string} text @param {number} [entry] The act to offer to undo. */
function toast(text, entry) {
  const undo = async () => (await act({ act: "undo", entry: `${entry}` })) && toast("Undone.");
  fill(part("toast"), h("bdi", {}, text), !!entry && h("button", { onclick: undo }, "Undo"));
  part("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (part("toast").hidden = true), TOAST_MS);
}

part("rules").onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
  act({
    act: "rules",
    [target.name]: target.type == "checkbox" ? `${target.checked}` : target.value,
  });

part("move").onclick = () => {
  const { value } = part("move");
  if (value == "start" || confirm("End the show? The chat closes for everyone."))
    act({ act: value });
};

part("say").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  const box = part("say").elements.text;
  const text = box.value;
  box.value = "";
  if (!(await act({ act: "say", text }))) box.value ||= text;
};

// If this fails, so does the poll, which says why.
repeat(() => call("chart").then(drawCharts, () => {}), CHART_MS);
