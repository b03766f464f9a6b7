/** The live console: polls the show's standing, and sends the producer's acts. */

import { fill, h } from "../../widget/core/dom.js";
import { markShifted } from "../clicks.js";
import { get, post, repeat } from "../client.js";
import { drawCharts } from "./charts.js";
import { part } from "./desk.js";
import { Feed } from "./feed.js";
import { Held } from "./held.js";
import { Lines } from "./lines.js";

const POLL_MS = 800;
const CHART_MS = 5000;
const TOAST_MS = 8000;
/** @type {Record<string, {state: string, label: string, act: string}>} */
const MOVES = {
  scheduled: { state: "Scheduled", label: "Go live now", act: "start" },
  live: { state: "Live", label: "End the show", act: "end" },
  ended: { state: "Ended", label: "Go live again", act: "start" },
};

const poll = repeat(update, POLL_MS);
/** @type {import("./lines.js").Handlers} */
const handlers = { act: actOn, showAuthor: (row) => feed.showAuthor(row.user_id, row.user) };
const feed = new Feed(handlers, poll);
const held = new Held(handlers);
const pinned = new Lines(part("pinned"), handlers, { only: "unpin" });
let toastTimer = 0;
/** Rises as an act starts and as it ends. A poll that spans either may tell of the past. */
let epoch = 0;
let acting = 0;

async function update() {
  const asked = epoch;
  try {
    const standing = await feed.update(held.ids);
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

  // A new pin pushes the feed down.
  if (pinned.rows.length != standing.pinned.length) markShifted(part("feed"));
  pinned.set(standing.pinned);
  part("held-count").textContent = standing.held_count.toLocaleString();
  held.update(standing.held, standing.decided);
}

/**
 * @param {import("../client.js").Fields} form
 * @returns {Promise<import("../client.js").Report | undefined>} Nothing, if it failed.
 */
async function act(form) {
  epoch++;
  acting++;
  try {
    return await post("act", form);
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  } finally {
    epoch++;
    acting--;
    poll();
  }
}

/** @param {import("./lines.js").Button} button @param {import("./lines.js").Row} row */
async function actOn({ act: name, minutes }, row) {
  const report = await act({ act: name, minutes, posts: `${row.key}@${row.revision}` });
  if (!report) return;
  if (!report.refused) held.drop(row);
  toast(report.message, report.entries);
  await poll();
}

/** @param {number[]} entries */
async function undo(entries) {
  part("toast").hidden = true;
  const report = await act({ act: "undo", entries });
  toast(report?.message ?? "That may not have been undone. Try again.", report?.entries ?? entries);
}

/** @param {string} text @param {number[]} [entries] The acts to offer to undo. */
function toast(text, entries = []) {
  const button = entries.length > 0 && h("button", { onclick: () => undo(entries) }, "Undo");
  fill(part("toast"), h("bdi", {}, text), button);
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
repeat(() => get("chart").then(drawCharts, () => {}), CHART_MS);
