// The order pad's types. pbem/web/pad/ writes the data, and the engine's menu types explain its fields.

interface Game {
  ground: {
    fills: Record<string, Pair[]>;
    lines: Record<string, string>;
    names: [name: string, x: number, y: number, city: boolean][];
  };
  frame: Omit<Frame, "stacks">;
  units: (Omit<Unit, "hex"> & { hex: number })[];
  menu: Menu;
  focus: Hex;
  points: Record<string, number>;
  link: string;
  longestLink: number;
}

interface Elements
  extends Record<"terrain" | "hexagon" | "names" | "numbers" | "marks" | "labels", SVGElement>,
    Record<"routes" | "fires" | "preview" | "cursor", SVGElement>,
    Record<"plain" | "pad" | "prompt" | "points" | "refusal" | "spoken" | "work", HTMLElement>,
    Record<"choices" | "orders" | "flaw" | "closing" | "long" | "count", HTMLElement>,
    Record<"copy" | "undo" | "review" | "resume", HTMLButtonElement>,
    Record<"closed" | "check", HTMLInputElement> {
  send: HTMLAnchorElement;
}

interface Unit {
  id: UnitId;
  hex: Hex;
  steps: number;
  face: number;
  own: boolean;
  formation: string;
  contingent: number;
  range: number;
}

// The menu of legal moves

type Price = [points: number, sources: string[]];
type Takes = Record<string, number>;

interface Menu {
  courses: Course[];
  answers: string[][];
  forms: Record<UnitId, string>;
  objectives: Record<Hex, Objective>;
  advance: string;
  deployment: Deployment;
  stacking: number;
  divisions: Record<UnitId, string>;
  entryLot: number;
  point: number;
  ranges: { area?: number; tree?: number[]; joins: number[] }[];
  areas: Pair[][];
}

interface Course {
  opening: string;
  goings: Going[];
  leads: Record<string, Lead[]>;
  apart: [string, string][];
  oneStart: boolean;
  choices: Choice[];
  limits: Takes;
  closing: string;
}

interface Going {
  unit: UnitId;
  activity: string;
  byAir?: true;
  order: string;
  range: number;
  exit?: string;
  stay?: string;
  attack?: [aimed: string, aimless: string];
  price?: Price;
  takes: Takes;
  regiment?: string;
  needs?: UnitId[];
}

interface Lead {
  keeps: UnitId[];
  order: string;
}

interface Choice {
  order: string;
  row: string;
  button: string;
  unit?: UnitId;
  area: number;
  quiet?: true;
  bridge?: Pair;
  takes: Takes;
  lineTakes?: string;
  hqs?: UnitId[];
  price?: Price;
  lands?: true;
  fouls?: number;
  when: "first" | "any" | "last" | "in an attack";
  needsMission?: true;
}

interface Objective {
  posts: Record<UnitId, Record<Hex, [strength: number, advances: number]>>;
  chances: [kills: number, chance: number][];
  guessed: boolean;
}

interface Deployment {
  supplies: Supply[];
  layouts: Record<number, number>[];
  offered: [id: UnitId, supply: number, hex: number, steps: number][];
  dummies: number;
  place: string;
  placeDummy: string;
  placeRest: string;
}

interface Supply {
  contingent: number;
  steps: number;
  counters: UnitId[];
  loads: number[];
  near: [anchors: UnitId[], within: number];
}

// The draft

/** A move, a choice or an attack. ledger.js says which fields each has. */
interface Entry {
  goings?: number[];
  hex?: Hex;
  choice?: number;
  attack?: string;
  target?: Hex;
  moves?: Entry[];
  riders?: number[];
  advance?: UnitId[];
  open?: boolean;
}

/** A counter in a deployment. */
interface Placed {
  id: UnitId;
  supply: number;
  steps: number;
  hex?: Hex;
}

interface DraftState {
  course: number;
  entries: Entry[];
  placed: Placed[];
  answer: number;
}

/** A line of orders, with what fills its gaps. */
type Line = { order: string; hex?: Hex; units: UnitId[]; hqs?: UnitId[]; marchers?: Going[] };
type Way = { path?: Hex[]; cost?: number; risky?: boolean };
type Mission = { paid: Record<Hex, number>; entered: number };
/** A command point that is owed, and the source that pays it. */
type Owed = { sources: string[]; from?: string };
type Offer = { choice: Choice; chosen: boolean; entries: Entry[]; conflict?: string };
type Mode = { name: string; conflict: string };
type Mark = { kind: string; label?: string | false; low?: boolean };
type ButtonOptions = { pressed?: boolean; conflict?: string; kind?: string };
