// The types that the pad and the replay share. pbem/web/tabletop/ writes the data.
// pad.d.ts and replay.d.ts each add their own fields to Game, Frame and Elements.

/** A hex's number, as a string. */
type Hex = string;
type UnitId = string;
type Pair = [number, number];
type Box = [left: number, top: number, right: number, bottom: number];
type Point = { x: number; y: number };
type View = Point & { zoom: number };

type Attributes = Record<string, string | number | boolean>;
/** What may go into an element. Lists are flattened, and false, 0 and null left out. */
type Content = Node | string | number | boolean | null | Content[];

/** What is printed on a counter. */
interface Printed {
  side: "nato" | "pact";
  kind: string;
  formation: string;
  lesser: number;
  values: string;
  symbol: number;
  face: string;
  usedFace: string;
  ink: string;
}

type Layer = "ground" | "action" | "tokens" | "fights";

/** What lies on the map. The numbers are indexes into the lists of Game. */
interface Frame extends Record<Layer, number> {
  markers: number;
  stacks: Record<Hex, number[]>;
}

/** The JSON in the page. */
interface Game {
  sheet: Box;
  hexSize: number;
  hexagon: Pair[];
  counterBox: Box;
  hexes: Record<Hex, [x: number, y: number, ground: string]>;
  layers: [picture: number, x: number, y: number][][];
  markers: [hex: number, meaning: string][][];
  counters: Record<UnitId, Printed>;
  faces: [id: UnitId, strength: string, used: boolean, flags: string[]][];
  flags: Record<string, number>;
  pictures: [width: number, height: number, address: string][];
}

/** The page's elements, by id. */
interface Elements
  extends Record<Layer | "table" | "world" | "ring" | "counters", SVGElement>,
    Record<"data" | "map" | "surface" | "inspector", HTMLElement>,
    Record<"closer" | "farther" | "whole", HTMLButtonElement> {
  sheet: HTMLElement | SVGElement;
}
