// Type-checks the scripts of each page that templates/scripts.json lists.
//
// A page's scripts share their globals, so they are checked together. They are then checked again
// as one file, in the page's order, where tsc finds a name that is used before its script has run.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const templates = join(here, "../../templates");
const pages = JSON.parse(readFileSync(join(templates, "scripts.json"), "utf8"));

// What is checked beside a page's own scripts.
const COMPANIONS = {
  pad: ["tabletop.d.ts", "pad.d.ts", "../../tests/pbem/web/pad/monkey.js"],
  replay: ["tabletop.d.ts", "replay.d.ts"],
  lists: [],
};
// Strict, except that any value may be null: the scripts seldom test what they know to be there.
const OPTIONS = `--noEmit --allowJs --checkJs --strict --strictNullChecks false
  --strictPropertyInitialization false --noUnusedLocals --noUnusedParameters
  --skipDefaultLibCheck --target es2023 --lib es2023,dom`.split(/\s+/);

function fail(reason) {
  console.error(reason);
  process.exitCode = 1;
}

function passes(files) {
  const tsc = join(here, "node_modules/.bin/tsc");
  return spawnSync(tsc, [...OPTIONS, ...files], { stdio: "inherit" }).status === 0;
}

const listed = Object.values(pages).flat();
for (const name of readdirSync(templates, { recursive: true })) {
  if (name.endsWith(".js") && !listed.includes(name)) fail(`List ${name} in scripts.json.`);
}

const scratch = mkdtempSync(join(tmpdir(), "pbem-scripts-"));
for (const [page, names] of Object.entries(pages)) {
  const scripts = names.map((name) => join(templates, name));
  const companions = COMPANIONS[page].map((name) => join(here, name));
  const joined = join(scratch, `${page}.js`);
  writeFileSync(joined, scripts.map((path) => readFileSync(path, "utf8")).join(""));
  if (!passes([...companions, ...scripts])) fail(`The scripts of "${page}" have errors.`);
  else if (!passes([...companions, joined])) fail(`Reorder "${page}" in scripts.json.`);
}
rmSync(scratch, { recursive: true });
