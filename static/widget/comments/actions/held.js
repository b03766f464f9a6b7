/**
 * The socket says only that a comment has left the public's view. Its author and the moderators
 * ask whether it is held, and keep it if so.
 */

/** @import { Comment } from "../shapes.js" */
/** @import { Actions } from "./actions.js" */
/** @typedef {Map<string, Comment | undefined>} Doubts By id, each with its tombstone, if any. */

/** @type {WeakMap<Doubts, Promise<void>>} */
const turns = new WeakMap();

/**
 * One request at a time, for all the doubts that have gathered.
 * @param {Actions} actions @param {Doubts} doubts
 */
export function settle(actions, doubts) {
  const turn = (turns.get(doubts) ?? actions.ready).then(() => ask(actions, doubts));
  turns.set(doubts, turn);
  return turn;
}

/** @param {Actions} actions @param {Doubts} doubts */
async function ask(actions, doubts) {
  const { changes, session } = actions;
  if (!doubts.size) return;
  const { token } = session;
  const asked = [...doubts].map(([id, tombstone]) => {
    return { id, tombstone, revision: changes.find(id)[0]?.comment.revision };
  });
  doubts.clear();
  const mine = token ? await actions.readMine().catch(() => undefined) : undefined;
  // Without an answer, what was held stays so, and is asked about when the socket next opens.
  const known = mine && token == session.token ? mine.comments : [...changes.own.values()];
  const held = new Map(known.filter(({ state }) => state == "held").map((one) => [one.id, one]));

  const stillHeld = [];
  for (const { id, tombstone, revision } of asked) {
    const [entry] = changes.find(id);
    const comment = held.get(id);
    if (comment) {
      // An edit must not slip in between a moderator's reading and their click on Approve.
      const wasRead = entry?.comment.state == "held" && !actions.wrote(entry);
      if (!wasRead || entry.comment.html == comment.html) stillHeld.push(comment);
    } else if (entry?.comment.state == "visible" && entry.comment.revision != revision) {
      continue; // It was published while the answer was on its way.
    } else if (tombstone) changes.update(tombstone);
    else changes.drop(id);
  }
  changes.learnOwn(stillHeld);
}
