// The answers of the HTTP API and the data of a report, as far as the console reads them.

type Amounts = Record<string, number>;
type Counts = Record<string, number>;
type Query = Record<string, string | number | undefined>;
type Child = Node | string | false | null | undefined | Child[];

interface FenceNotice {
  instances: number;
  message: string;
}

interface Reservation {
  name: string;
  nodes: string[] | null;
  where: string | null;
  from: string;
  until: string;
  open: boolean;
  for: string | null;
}

interface Forecast {
  outcome: string;
  start: string | null;
  node: string | null;
  until: string;
  cause: string | null;
  assumed: string[];
}

interface Pool {
  pool: string;
  seq: number;
  time: string | null;
  paused: boolean;
  braked: boolean;
  givenUp: boolean;
  limit: Amounts;
  used: Amounts;
  nodesByLiveness: Counts;
  waitingByReason: Counts;
  states: Counts;
  backlog: number;
  suspectNodes: number;
  missingPrimaries?: number;
  holds: { workload: string; nodes: string[]; from: string | null }[];
  reservations: Reservation[];
  awaitingFenceByCause: Counts;
  awaitingFence: FenceNotice[];
}

interface NodeUse {
  node: string;
  mode: string;
  liveness: string;
  limit: Amounts;
  used: Amounts;
  instances: number;
  abilities: string[];
  suspect: { failed: string[]; until: string } | null;
  attributes: Record<string, string>;
  devices: Device[];
}

interface Device {
  id: string;
  broken: boolean;
  limit: Amounts;
  used: Amounts;
  instances: number;
  tenants: { workload: string; instance: number; takes: Amounts; tenure: string }[];
}

interface Failure {
  instance: number;
  node: string;
  time: string;
  stuck: boolean;
  failures: number;
  cause: string | null;
  output: string | null;
}

interface Workload {
  workload: string;
  kind: string;
  status: string;
  frozen: boolean;
  ownPriority?: number;
  priority?: number;
  demand: Amounts;
  running: string[];
  promoted: string[] | null;
  attributes: Record<string, string>;
  waiting: number;
  waitReason: string | null;
  states: Counts;
  notRunning: { node: string }[];
  devices: { instance: number; node: string; ids: string[] }[];
  lastFailure: Failure | null;
  bans: { node: string }[];
  forecast?: Forecast;
  failedJobs: { job: string; timedOut: boolean; cancelled: boolean }[];
}

interface Group {
  name: string;
  dimensions: GroupDimension[];
}

interface GroupDimension {
  dimension: string;
  promised: boolean;
  subtreeUse: number;
  subtreeQuota: number;
  borrowed: number;
  waiting: number;
  limit: number | null;
}

interface Cause {
  seq: number;
  time: string;
  kind: string;
  by: string | null;
  note: string | null;
  summary: string;
}

interface Decision {
  seq: number;
  action: string;
  workload: string;
  instance?: number;
  node?: string;
  reason: string;
  from?: string;
  to?: string;
  for?: string;
}

interface HistoryEvent extends Partial<Decision> {
  seq: number;
  action: string;
  time: string;
  summary: string;
  stopped?: string;
  attribute?: { name: string };
  text?: string;
  cause: Cause;
}

interface Evidence {
  topic: string;
  detail: string;
  output?: string;
}
interface Rejected {
  node: string;
  rule: string;
  detail: string;
}

interface Scored {
  node: string;
  total: number;
  preference: number;
  weighers: Record<string, { raw: number; score: number }>;
}

interface Remedy {
  set?: string;
  without?: number;
  from?: number;
  outcome: string;
}

interface Story {
  chapters: { event: HistoryEvent; text: string }[];
  whole: boolean;
}

/** A report has only the fields that are not optional for most of its decisions. */
interface Explanation {
  verdict: string;
  causes: Cause[];
  findings: Evidence[];
  candidates: Scored[];
  rejected: Rejected[];
  rejectedByRule: { rule: string; nodes: number }[];
  madeWayFor?: { workload: string; asked: Cause | null } | null;
  candidateCount?: number;
  brief?: boolean;
  decision?: Decision | null;
  asked?: Cause | null;
  lead?: { runnerUp: string } | null;
  pending?: Evidence[];
  forecast?: Forecast | null;
  whatIf?: Remedy[];
  story?: Story;
  notes?: string[];
  waiting?: { since: string; nearestMisses: Rejected[]; findings: Evidence[] } | null;
}

interface Totals {
  starts: number;
  stops: number;
  moves: number;
  evictions: number;
  promotions: number;
  demotions: number;
  waiting: number;
}
interface Comparison {
  recorded: Totals;
  whatIf: Totals;
  differences: unknown[];
  notes: string[];
}

interface Phase {
  from: number;
  state: string;
  limit: Amounts;
}
interface Held {
  workload: string;
  nodes: string[];
  from: number;
  to: number;
  startMs: number | null;
}

interface Reserved {
  name: string;
  nodes: string[];
  group: string | null;
  from: number;
  to: number;
  fromMs: number;
  untilMs: number;
  coming: boolean;
}

interface Stay {
  workload: string;
  instance: number;
  node?: string;
  group?: string;
  from: number;
  to: number;
  demand: Amounts;
  promoted?: boolean;
}

interface Timeline {
  fromMs: number;
  toMs: number;
  whole: boolean;
  passes: { seq: number; ms: number }[];
  lanes: { node: string; phases: Phase[] }[];
  stays: Stay[];
  holds: Held[];
  reservations: Reserved[];
  decisions: Decision[];
}

interface PoolReport {
  status: Pick<
    Pool,
    "pool" | "seq" | "time" | "paused" | "limit" | "used" | "states" | "holds" | "reservations" | "awaitingFence"
  > & {
    nodes: NodeUse[];
    workloads: Workload[];
    givenUpSeq: number | null;
  };
  groups: { groups: Group[] };
  timeline: Timeline;
  events: HistoryEvent[];
  waits: Record<number, string>;
  grounds: Record<number, Explanation>;
  explanations: Record<number, Explanation>;
  waiting: Record<string, Explanation>;
  forecasts: Record<string, Forecast>;
  notes: string[];
}

interface Listing<T> {
  items: T[];
  next: string | null;
  notes?: string[];
}

/** A scheduler, or a report's own data. Queries are the API's. */
interface Source {
  live: boolean;
  notes: string[];
  pools(): Promise<string[]>;
  pool(): Promise<Pool | null>;
  nodes(query: Query): Promise<Listing<NodeUse>>;
  workloads(query: Query): Promise<Listing<Workload>>;
  groups(query: Query): Promise<Listing<Group>>;
  history(query: Query): Promise<Listing<HistoryEvent>>;
  timeline(query: Query): Promise<Timeline>;
  why(workload: string, query: Query): Promise<Explanation>;
  /** By name, of the workloads that wait. It gives what it has at once, which may be nothing. */
  forecasts(): Record<string, Forecast>;
  whatIf?(query: Query): Promise<Comparison>;
}

/** What is on the screen. All of it is in the address. */
interface Place {
  decision?: string;
  workload?: string;
  instance?: string;
  not?: string;
  node?: string;
  view?: string;
  until?: string;
  lanes?: string;
  search?: string;
  state?: string;
  nodeState?: string;
}

/** A part of a page. It is told each time that the pool has been read. */
interface Panel {
  element: HTMLElement;
  update(pool: Pool): void;
}

/** A stay, as the timeline lays it out. */
interface Bar extends Stay {
  name: string;
  hue: number;
  row: number;
  lane: Lane;
  began?: Decision;
  ended?: Decision;
}

interface Lane {
  name: string;
  kind: "node" | "group" | "waiting";
  phases: Phase[];
  holds: Held[];
  windows: Reserved[];
  bars: Bar[];
  rows: number;
  top: number;
  height: number;
  pitch: number;
}

interface Axis {
  start: number;
  end: number;
  least: number;
  of(seq: number): number;
}
interface Chart {
  dimension: string;
  top: number;
  points: { seq: number; used: number; limit: number }[];
}
