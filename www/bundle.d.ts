// What `cargo xtask bundle` puts in scope for host.js and element.js. The classes are in src/web.

declare const WASM: string;
declare function bundle(): void;

interface Controller {
  free(): void;
  error(): string | undefined;
  revision(): number;
  settings(): Record<string, unknown>;
  set(flat: (string | null)[]): void;
  setAttributes(flat: (string | null)[]): void;
    setContent(content: string): void;
  reset(): void;
  advance(steps: number): void;
  stats(row: number): object;
  verdict(row: number): object | undefined;
  csv(row: number): string[];
  exact(row: number): { work(): object | undefined; free(): void };
  link(): string;
  address(query: string): string | undefined;
  load(sources: (string | Blob)[], corrections: string[]): void;
  unload(): void;
  hasDraws(): boolean;
  takeSources(): (string | Blob)[] | undefined;
  takeUnlinked(): string | undefined;
  readPiece(name: string | undefined, text: Uint8Array): boolean;
  failReading(name: string): void;
  finishReading(): boolean;
  keepsake(): string;
  pause(): void;
  catchUp(): boolean;
  handle(event: Event, target: Element): void;
  resized(): void;
  beforePrint(): void;
  afterPrint(): void;
  frame(elapsed: number, budget: number, isAwake: boolean): boolean;
}

declare const wasm_bindgen: {
  (options: { module_or_path: Uint8Array }): Promise<unknown>;
  Controller: new (root: Element, sizes: ResizeObserver, isPage: boolean, query: string, attributes: string[], content: string, keepsake?: string) => Controller;
  styleSheet(): string;
  font(): Uint8Array<ArrayBuffer>;
  memoryBytes(): number;
  checkDiagnosable(draws: number): void;
  isSetting(name: string): boolean;
  usesKey(event: Event, target: Element): boolean;
  diagnose(chains: Float64Array[]): object;
};
