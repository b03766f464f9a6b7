/** Votes go out in the order they were cast. */
let sending = Promise.resolve();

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
  show(value, score + value - before);
  actions.note(entry, "");
  sending = sending.then(async () => {
    try {
      const answer = await actions.session.call("PUT", `comments/${id}/vote`, { body: { value } });
      if (actions.votes[id] == value) show(value, answer.score);
    } catch (error) {
      show(before, score);
      actions.note(entry, actions.explain(error), "error");
    }
  });
}
