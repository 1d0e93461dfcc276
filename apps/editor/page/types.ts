// What the server sends and takes. ../protocol is the other side.

export type Pair = [number, number];
export type Triple = [number, number, number];
export type Setting = number | boolean | string | number[];
export type Values = Record<string, Setting>;

export interface Parameter {
  name: string;
  kind: "number" | "integer" | "numbers" | "points" | "flag" | "choice" | "text" | "file";
  initial: Setting | null;
  help: string;
  unit: string;
  choices: string[];
  /** Its text brings more parameters, as a formula brings its sliders. */
  declares: boolean;
  /** It is a colour of the picture. */
  isPicked: boolean;
  legal: Pair;
  slider: Pair;
}

export interface Stage {
  type: string;
  summary: string;
  fidelity: "exact" | "derived" | "approximate";
  source: string;
  parameters: Parameter[];
}

export interface Step {
  type: string;
  id: string;
  enabled: boolean;
  input: string;
  values: Values;
}

export interface Look {
  description: string;
  isUnchosen?: boolean;
  input: Values;
  steps: Step[];
  output: Values;
}

export interface Light {
  name: string;
  intensity: number;
  colour: Triple;
  enabled: boolean;
}

export interface Source {
  path: string;
  layer: string | null;
  space: string | null;
  whiteNits: number | null;
  wraps: boolean;
  atSeconds: number | null;
  corona: string[];
  lights: Light[] | null;
}

/** Where a look that was imported from draw parameters came from. */
export interface Game {
  file: string;
  game: string;
  hour: number;
  grading: string | null;
}

export interface OpenedLook {
  look: Look;
  name: string;
  notes: string[];
  game: Game | null;
  corona: string[];
}

export interface OpenedImage extends OpenedLook {
  source: Source;
  /** Whether its look is the file's own, rather than the default. */
  bringsLook: boolean;
}

export interface Start {
  work: OpenedImage;
  catalogue: { stages: Stage[]; input: Parameter[]; output: Parameter[] };
  looks: { name: string; description: string }[];
  folders: [string, ...string[]];
  targets: Record<string, string>;
  languages: string[];
  spaces: string[];
  falseColours: { belowStops: number; colour: Triple }[];
  maxUploadMib: number;
  separator: string;
  /** False if it was started with none, and shows a test card. */
  hasImage: boolean;
}

export interface PictureFacts {
  format: string;
  size: Pair;
  signal: string;
  isTagged: boolean;
  /** As an HDR screenshot is. */
  isInNits: boolean;
  isPanorama: boolean;
  clipSeconds: number | null;
  layer: string;
  layers: string[];
  lights: Light[];
  lightMixLayer?: string;
  frames: { number: number; path: string }[];
  stamp: string;
  isUpload: boolean;
}

export interface ViewRequest {
  source: Source;
  look: Look;
  scale: number;
  isDraft: boolean;
  inStops: boolean;
  /** Left, top, right and bottom, as shares of the picture. */
  region: [number, number, number, number];
}

export interface View {
  pixels: ImageData;
  left: number;
  top: number;
  scaled: Pair;
  full: Pair;
  /** By `id.key`, where a file and not the catalogue gives the range. */
  sliders: Record<string, Pair>;
  notes: string[];
}

export interface ProbedStep {
  id: string;
  value: (number | null)[];
  signal: string;
}

export interface ToneCurve {
  stops: Pair;
  channels: number[][];
}

export interface Entry {
  name: string;
  isFolder: boolean;
  isImage: boolean;
}

export type Output =
  { kind: "look" | "picture" } | { kind: "lut"; target: string } | { kind: "shader"; language: string };
