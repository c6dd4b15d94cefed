// The replay's types. The Python that builds the site writes the data.

type Side = "nato" | "pact";
type Measure = "strength" | "losses" | "points" | "luck";
type Roll = [stream: string, number: number, value: number];

interface Game {
  turns: [day: number, time: string, night: boolean][];
  reels: Record<string, Frame[]>;
  lines: [kind: string, lead: string, text: string, details: string[]][];
  key: Record<string, number>;
  terrain: number;
}

interface Frame extends Record<Measure, Pair> {
  number: number;
  at: string;
  turn: number;
  phase: string;
  deed: Deed;
  story: number[];
  rolls: Roll[];
  scene: number[];
}

/** The kind of a step, who took it, and his words. */
interface Deed {
  kind: string;
  side?: Side;
  text?: string;
  by_computer?: boolean;
  role?: Side | "moderator" | "host" | "referee" | "watcher";
  name?: string;
  act?: string;
  detail?: string;
  to?: number;
}

/** What the page is showing. `playing` and `noting` are timers. */
interface Now {
  viewer: string;
  frames: Frame[];
  index: number;
  number: number;
  following: boolean;
  playing: number;
  noting?: number;
}

interface Elements
  extends Record<"panel" | "clock" | "ticks" | "result" | "signs", HTMLElement>,
    Record<"tab-step" | "tab-chat", HTMLElement>,
    Record<"earlier" | "previous" | "play" | "next" | "later" | "follow", HTMLButtonElement> {
  slider: HTMLInputElement;
  terrain: HTMLImageElement;
}
