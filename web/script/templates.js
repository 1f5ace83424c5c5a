// What new games and files start as. Each plays as it stands.

import { baseName, stem } from "./files.js";

const DUEL = `# A knight and an ogre trade blows until one falls.
# Change anything here, and the odds follow as you type.

## What the knight adds to a d20 to hit.
input skill = 5 in 0..12
## The knight's hit points.
input health = 22 in 5..60
## What a blow must reach to hurt the ogre.
const ogre_armour = 13 in 5..22

contest duel {
  let knight = health
  let ogre = 25
  let rounds = 0
  while knight > 0 and ogre > 0 {
    rounds += 1
    if d20 + skill >= ogre_armour { ogre -= d8 + 3 }
    if ogre > 0 and d20 >= 12 { knight -= 2d6 + 2 }
  }
  measure won = knight > 0
  measure rounds = rounds
}
`;

/** @type {SharedWork} */
export const NEW_GAME = { name: "My game", files: [{ path: "game.rules", text: DUEL }] };

export const NEW_RULES = `## Added to the roll.
input bonus = 2 in 0..10

contest check {
  measure passed = d20 + bonus >= 15
}
`;

export const NEW_TABLE = "Name,Health,Damage\nGoblin,7,d6\nOgre,25,2d6+2\n";

/**
 * @param {string} path The sweep's.
 * @param {string} rules Their path.
 * @param {Name[]} names Those that they declare.
 */
export function newSweep(path, rules, names) {
  const first = (/** @type {Name["kind"]} */ kind) => names.find((name) => name.kind === kind)?.name;
  const upwards = "../".repeat(path.split("/").length - 1);
  return `title = ${JSON.stringify(stem(path))}
rules = ${JSON.stringify(upwards + rules)}
contest = ${JSON.stringify(first("contest") ?? "")}

# Each line here is an axis, and every combination is played.
[grid]
# ${first("input") ?? "skill"} = "1..10"
`;
}

/** @param {string} path */
function tableName(path) {
  return stem(path).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^(?=\d)/, "table_");
}

/** @param {string} path */
export function tableDeclaration(path) {
  return `table ${tableName(path)} from "${path}"`;
}

/**
 * Rules for spreadsheets that come with none.
 * @param {GameFile[]} tables
 * @returns {GameFile}
 */
export function rulesFor(tables) {
  const declarations = tables.map(({ path }) => `${tableDeclaration(path)}\n`).join("");
  const text = `${declarations}
## A row of ${baseName(tables[0].path)}.
input row in ${tableName(tables[0].path)}

contest check {
  # A column headed Hit Points is read as piece.hit_points.
  let piece = row
  measure passed = d20 >= 11
}
`;
  return { path: "game.rules", text };
}
