// Written by `./dev docs` from the structs in ../protocol, which say what each field means.

export type Setting = number | boolean | string | number[];

export type AdaptRequest = {
  look: LookData;
  sequence: string;
};

export type AddRequest = {
  look: LookData;
  type: string;
  values: Record<string, Setting>;
};

export type Added = {
  look: LookData;
  id: string;
};

export type Catalogue = {
  stages: StageInfo[];
  input: ParameterInfo[];
  output: ParameterInfo[];
  picture: ParameterInfo[];
  looks: LookInfo[];
  formats: FormatInfo[];
  targets: TargetInfo[];
  shapers: string[];
  languages: TargetInfo[];
  spaces: string[];
  falseColours: FalseColourInfo[];
};

export type ChangeRequest = {
  look: LookData;
  peakNits: number | null;
  isScreenshot: boolean;
  light: LightInfo | null;
};

export type ChooseRequest = {
  work: Work;
  name: string;
  dropsGrade: boolean;
};

export type Cure = {
  option: string;
  value: string;
};

export type Delivery = {
  name: string;
  size: string | null;
  quality: number | null;
  space: string | null;
  peakNits: number | null;
};

export type Document = {
  revision: number;
  work: Work;
};

export type DroppedFile = {
  name: string;
  sizeBytes: number;
  start: string;
};

export type Entry = {
  name: string;
  isFolder: boolean;
  isImage: boolean;
};

export type ExportRequest = {
  work: Work;
  paths: string[];
  sequence: string | null;
  folder: string;
  deliveries: Delivery[];
  replaces: string[];
};

export type FalseColourInfo = {
  belowStops: number;
  colour: [number, number, number];
};

export type FormatInfo = {
  extension: string;
  isVideo: boolean;
  hasQuality: boolean;
  takesProfiles: boolean;
};

export type Kept = {
  revision: number;
  newer: Work | null;
};

export type Key = {
  at: number;
  value: Setting;
};

export type LightInfo = {
  name: string;
  intensity: number;
  colour: number[];
  isOn: boolean;
};

export type LocateRequest = {
  files: DroppedFile[];
  folder: string;
};

export type LookData = {
  description: string;
  isUnchosen: boolean;
  input: Settings;
  steps: StepData[];
  output: Settings;
  pictures: Record<string, Settings>;
};

export type LookInfo = {
  name: string;
  description: string;
};

export type Named = {
  name: string;
};

export type Nothing = Record<string, never>;

export type OpenRequest = {
  work: Work;
  paths: string[];
  game: string | null;
  valueId: number | null;
  layer: string | null;
  staysInFolder: boolean;
};

export type Opened = {
  work: Work;
  remarks: Remark[];
  needsGame: boolean;
};

export type ParameterInfo = {
  name: string;
  kind: string;
  initial: Setting | null;
  help: string;
  unit: string;
  choices: string[];
  declares: boolean;
  isPicked: boolean;
  legal: [number, number];
  slider: [number, number];
};

export type ParametersRequest = {
  type: string;
  values: Record<string, Setting>;
};

export type PictureFacts = {
  format: string;
  size: [number, number];
  signal: string;
  isTagged: boolean;
  isInNits: boolean;
  isPanorama: boolean;
  layer: string;
  layers: string[];
  lights: LightInfo[];
  lightMixLayer: string;
  hasDenoised: boolean;
  frame: number | null;
  framesPerSecond: number;
  clipSeconds: number | null;
  stamp: string;
};

export type PlaceRequest = {
  shown: Shown;
  place: [number, number];
  id: string;
};

export type PointsRequest = {
  type: string;
  name: string;
  points: number[];
};

export type ProbedStep = {
  id: string;
  value: [number, number, number];
  signal: string;
};

export type Progress = {
  verb: string;
  done: number;
  total: number;
  isRunning: boolean;
  remarks: Remark[];
};

export type Pulse = {
  revision: number;
  folderStamp: string;
  stamp: string;
  lookRevision: number;
  progress: Progress;
};

export type PulseRequest = {
  page: string;
  folder: string;
  path: string;
  isLeaving: boolean;
};

export type RecentWork = {
  id: string;
  folder: string;
  path: string;
  name: string;
  isSaved: boolean;
  ageSeconds: number;
};

export type Remark = {
  text: string;
  cures: Cure[];
  isWarning: boolean;
};

export type SaveRequest = {
  work: Work;
  path: string;
  isForTheHour: boolean;
  replaces: string[];
};

export type Settings = {
  values: Record<string, Setting>;
  keys: Record<string, Key[]>;
};

export type Shown = {
  path: string;
  atSeconds: number | null;
  look: LookData;
};

export type StageInfo = {
  type: string;
  summary: string;
  role: string;
  fidelity: string;
  source: string;
  parameters: ParameterInfo[];
};

export type Start = {
  document: Document;
  remarks: Remark[];
  offer: RecentWork | null;
  unopened: string[];
  catalogue: Catalogue;
  places: string[];
  reachesAll: boolean;
  maxUploadMib: number;
  separator: string;
};

export type StepData = {
  type: string;
  id: string;
  enabled: boolean;
  input: string;
  settings: Settings;
  day: Record<string, Key[]>;
};

export type StripPicture = {
  path: string;
  sequence: string;
  frame: number | null;
  isClip: boolean;
};

export type TableRequest = {
  shown: Shown;
  path: string;
  target: string | null;
  size: number | null;
  shaper: string | null;
  paperWhiteNits: number | null;
  language: string | null;
  hasUniforms: boolean;
  skipsSpatial: boolean;
  replaces: string[];
};

export type TargetInfo = {
  name: string;
  extension: string;
};

export type ThumbnailRequest = {
  work: Work;
  path: string;
  look: string | null;
};

export type ToneCurve = {
  stops: [number, number];
  channels: number[][];
};

export type ViewFacts = {
  left: number;
  top: number;
  width: number;
  scaled: [number, number];
  full: [number, number];
  remarks: Remark[];
  sliders: Record<string, [number, number]>;
  inherited: Record<string, Setting>;
  fidelities: Record<string, string>;
  peakNits: number | null;
  headroomStops: number;
  isMetered: boolean;
  clippedShare: number | null;
};

export type ViewRequest = {
  shown: Shown;
  scale: number;
  isDraft: boolean;
  inStops: boolean;
  marksClipping: boolean;
  darkerStops: number;
  region: [number, number, number, number];
};

export type Work = {
  id: string;
  folder: string;
  path: string;
  atSeconds: number | null;
  look: LookData;
  base: LookData;
  name: string;
  origin: string;
  followsFile: boolean;
  isSaved: boolean;
  pinned: LookData | null;
  lutFolders: string[];
  skipsMissing: boolean;
};

export type Written = {
  inTheWay: string[];
  remarks: Remark[];
};

/** Each question's request, and its answer. */
export type Questions = {
  start: [Nothing, Start];
  document: [Nothing, Document];
  keep: [Document, Kept];
  pulse: [PulseRequest, Pulse];
  recent: [Nothing, RecentWork[]];
  restore: [Named, Work];
  list: [Named, Entry[]];
  pictures: [Named, StripPicture[]];
  locate: [LocateRequest, string[]];
  example: [Nothing, string];
  open: [OpenRequest, Opened];
  choose: [ChooseRequest, Opened];
  change: [ChangeRequest, LookData];
  addStage: [AddRequest, Added];
  parameters: [ParametersRequest, ParameterInfo[]];
  points: [PointsRequest, number[]];
  picture: [Shown, PictureFacts];
  view: [ViewRequest, ViewFacts];
  thumbnail: [ThumbnailRequest, ViewFacts];
  probe: [PlaceRequest, ProbedStep[]];
  pick: [PlaceRequest, [number, number, number]];
  curve: [Shown, ToneCurve];
  adapt: [AdaptRequest, Progress];
  command: [Shown, string];
  save: [SaveRequest, Written];
  exportTable: [TableRequest, Written];
  exportPictures: [ExportRequest, Written];
  cancel: [Nothing, Progress];
};
