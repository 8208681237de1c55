export type Verdict = "CONSPIRACY" | "CRITICAL" | "NEITHER" | "UNSUPPORTED_LANGUAGE";
export type Role = "AGENT" | "FACILITATOR" | "VICTIM" | "CAMPAIGNER" | "OBJECTIVE" | "NEGATIVE_EFFECT";

/** Offsets count code points, not UTF-16 units: slice `[...text]`, not `text`. `end` is exclusive. */
export interface Span {
  role: Role;
  start: number;
  end: number;
  text: string;
  score: number;
}

/** How a message frames events. It says nothing of whether the message is true. */
export interface Analysis {
  id: string;
  text: string;
  language: "en" | "es" | "other";
  verdict: Verdict;
  /** If true, show the result as undecided. */
  unsure: boolean;
  probabilities: { conspiracy: number; critical: number; neither: number };
  /** Empty unless the verdict is CONSPIRACY or CRITICAL. */
  spans: Span[];
  model: string;
}

export interface Explanation {
  verdict: Verdict;
  /** `push` is how much the verdict's log-odds fall when that part is left out. */
  parts: { start: number; end: number; push: number }[];
}

export interface Measurement {
  /** Milliseconds for a message of about 128 tokens. */
  cpu: number;
  /** The same, or null without a working hardware GPU. */
  webgpu: number | null;
  /** Bytes of wasm memory in one CPU worker. */
  memory: number;
}

export interface Options {
  /** "auto" moves to a hardware GPU once it has proved right and faster. "webgpu" still falls back to the CPU. */
  backend?: "auto" | "cpu" | "webgpu";
  /** CPU workers, from 1 to 16. Calls made without waiting are shared among them. */
  workers?: number;
  /** False uses the plain SIMD build even where the faster one would run. */
  relaxedSimd?: boolean;
  /** Told the share of the model that has arrived, from 0 to 1. */
  onProgress?: (share: number) => void;
}

export interface Plotline {
  /** The back end now in use. */
  readonly backend: "cpu" | "webgpu";
  /** Rejects with a RangeError past 100,000 characters. */
  analyse(text: string): Promise<Analysis>;
  explain(text: string): Promise<Explanation>;
  countTokens(text: string): Promise<number>;
  /** Times both back ends on this device. */
  measure(): Promise<Measurement>;
  /** Ends the workers and frees their memory. */
  close(): void;
}

export function load(options?: Options): Promise<Plotline>;
