// A bot for either game, with no dependency. Copy it, and rewrite `choose`.
//     duelcreatures tournament mine=cmd:'node examples/starter_bot.js' random
const readline = require("node:readline");

// Returns an index into `actions`. Log with console.error: standard output is for answers.
function choose(view, actions) {
  const appeal = (action) => {
    if (action.type === "Summon") return view.hand.find((card) => card.id === action.card_id).attack;
    if (action.type === "Play") return 1;
    return action.type === "EndTurn" || action.type === "Pass" ? -1 : 0;
  };
  const appeals = actions.map(appeal);
  return appeals.indexOf(Math.max(...appeals));
}

const answer = (reply) => console.log(JSON.stringify(reply));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") answer({ ready: true });
  if (message.type === "move") answer({ action: choose(message.view, message.actions) });
  // Other messages, such as "end", need no answer. The program ends when its input closes.
});
