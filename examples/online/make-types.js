// Writes types/<game>.d.ts from each game's json_schema(). PYTHON names the interpreter to ask.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const folder = new URL("types/", import.meta.url);
mkdirSync(folder, { recursive: true });

for (const game of ["debtcycle", "duelcreatures"]) {
  const program = `import json, ${game}; print(json.dumps(${game}.json_schema()))`;
  const schema = JSON.parse(execFileSync(process.env.PYTHON ?? "python", ["-c", program]));
  const types = await compile(schema, game, {
    bannerComment: `// Generated from ${game}.json_schema() by make-types.js.`,
    unreachableDefinitions: true,
  });
  writeFileSync(new URL(`${game}.d.ts`, folder), types);
}
