/** Votes go out in the order they were cast. */
let sending = Promise.resolve();
/** By comment, the vote and score that the server has, while votes on it are under way. */
const counted = new Map();
/** By comment, its last vote's turn. */
const latest = new Map();

/**
 * Show a vote at once, and undo it if it is refused.
 * @param {import("./actions.js").Actions} actions
 * @param {import("../entry.js").Entry} entry
 * @param {number} direction
 */
export function vote(actions, entry, direction) {
  const { id, score } = entry.comment;
  const before = actions.votes[id] ?? 0;
  const value = before == direction ? 0 : direction;
  /** @type {(value: number, score: number) => void} */
  const show = (value, score) => {
    actions.votes[id] = value;
    for (const each of actions.changes.find(id)) {
      each.comment.score = score;
      each.paintScore();
      actions.decorate(each);
    }
  };
  if (!counted.has(id)) counted.set(id, [before, score]);
  show(value, score + value - before);
  actions.note(entry, "");
  const turn = (sending = sending.then(async () => {
    try {
      const answer = await actions.session.call("PUT", `comments/${id}/vote`, { body: { value } });
      counted.set(id, [value, answer.score]);
    } catch (error) {
      actions.refuse(entry, error);
    }
    if (latest.get(id) != turn) return;
    show(...counted.get(id));
    counted.delete(id);
  }));
  latest.set(id, turn);
}
