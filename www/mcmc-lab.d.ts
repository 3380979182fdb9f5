/** Keys are those of a link; see the settings reference. A formula's letters are keys too. */
export type Settings = Record<string, string | number | boolean | null>;

/** Lists have one entry for each coordinate. What is undefined or does not apply is `null`. */
export interface Stats {
  /** One for each entry of the lists. */
  names: string[];
  chains: number;
  /** Of one chain; the start is draw 1. */
  draws: number;
  acceptance: number | null;
  mean: (number | null)[];
  variance: (number | null)[];
  /** Of the mean, over the whole run after burn-in, all chains together. */
  ess: (number | null)[];
  mcse: (number | null)[];
  rhat: (number | null)[];
  /** Total variation between the histogram and the truth. */
  distance: (number | null)[];
  evaluations: number;
  divergences: number;
  /** The mean of what `estimate` asks, and its Monte Carlo standard error; `null` if it is not given. */
  estimate: { value: number | null; mcse: number | null } | null;
  warnings: string[];
}

export interface Exact {
  mean: (number | null)[];
  variance: (number | null)[];
  acceptance: number | null;
  autocorrelationTime: number | null;
  spectralGap: number | null;
  crossingTime: number | null;
  /** Of a finite chain. */
  stationary: number[] | null;
  /** Of what `estimate` asks, where that is known. */
  estimate: number | null;
}

export interface Verdict {
  /** The codes are those of `stats().warnings`. Coordinates are counted from 1. */
  warnings: { code: string; coordinate: number | null; text: string }[];
  /** Of loaded draws against a target; otherwise `null`. */
  check: "consistent" | "too-short" | "wrong" | null;
  /** The likely mistake behind wrong draws, where the signs point to one. */
  slip: string | null;
  /** What to do, in words; empty if there is nothing to advise. */
  advice: string;
  /** The same, for `set()`. */
  remedy: Record<string, string> | null;
}

export interface Diagnosis {
  ess: number | null;
  essBulk: number | null;
  essTail: number | null;
  mcse: number | null;
  rhat: number | null;
}

export interface McmcLabElement extends HTMLElement {
  /** Rejects with the message shown when a setting is bad. */
  readonly ready: Promise<void>;
  readonly settings: Settings;
  /** A bad value throws and changes nothing. `null` restores the default. */
  set(changes: Record<string, Settings[string] | string[] | number[] | number[][]>): void;
  play(): void;
  pause(): void;
  /** Replays the same seed. */
  reset(): void;
  /** Takes this many steps in every chain, synchronously. */
  advance(steps?: number): void;
  stats(row?: number): Stats;
  exact(row?: number): Promise<Exact>;
  verdict(row?: number): Promise<Verdict>;
  /**
   * Shows these draws in place of the sampler's, and resolves once their diagnostics are there.
   * Several texts or files are several chains. It rejects with the message shown, and then changes nothing.
   */
  load(texts: string | Blob | Iterable<string | Blob>, corrections?: Record<string, string | number | boolean>): Promise<void>;
  /** Brings the sampler back. */
  unload(): void;
  csv(row?: number): string;
  /** The query string, with its `?`, that reopens this state. */
  link(): string;
}

export interface McmcLabConstructor {
  new (): McmcLabElement;
  diagnose(chains: ArrayLike<number>[]): Diagnosis;
  readonly memoryBytes: number;
}

declare global {
  interface HTMLElementTagNameMap {
    "mcmc-lab": McmcLabElement;
  }

  interface CustomElementRegistry {
    get(name: "mcmc-lab"): McmcLabConstructor | undefined;
  }
}
