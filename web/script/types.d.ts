/** The bundled worker.js. */
declare const WORKER_SOURCE: string;

/** A file that is not UTF-8 text is kept as its bytes. */
type GameFile = { path: string; text: string; base64?: undefined } | { path: string; base64: string; text?: undefined };

/** What travels in a link or a saved page. `play` is as in plays.js, and `at` the workbench's state. */
type SharedWork = { name: string; files: GameFile[]; play?: string; at?: string };

/** A game, or some rolls, in the browser's storage. */
type Work = {
  id: string;
  name: string;
  files: GameFile[];
  /** Changes whenever it is stored. */
  revision: string;
  /** The fingerprint of the shared work that it began as. */
  origin: string;
  /** When it was last edited or brought in; 0 for an example as it is bundled. */
  changed: number;
};

/** Files, and the sweep or contest among them that is played. */
type Version = { files: GameFile[]; play: string };

/** `start` and `end` count bytes. */
type Mistake = { file: string | null; start: number; end: number; cause: string; remedy?: string | null };
type Name = { name: string; kind: "const" | "input" | "field" | "contest" | "metric"; doc: string };
type Vocabulary = {
  keywords: string[];
  functions: { name: string; example: string; words: string }[];
  settings: string[];
  sections: string[];
};
type Example = { name: string; about: string; sweeps: { path: string; title: string }[]; files: GameFile[] };

/** See src/web/parts.rs. */
type Plan = { workers: number; known: [string, string[]][]; part: [string, number] | null };
type Ending = { is: "answered" } | { is: "long" | "part"; of: string };

/** What a worker can be asked, and what it answers. */
type Calls = {
  catalogue: { asked: object; answer: { games: Example[]; vocabulary: Vocabulary } };
  rolls: {
    asked: { text: string; isAtLeast: boolean; width: number };
    answer: {
      mistakes: { line: number; mistake: Mistake }[];
      hasNumbers: boolean;
      chart: string;
      table: string;
      readings: string;
    };
  };
  inspect: { asked: { files: GameFile[]; path: string }; answer: { names?: Name[]; mistake?: Mistake } };
  sheets: { asked: { file: GameFile; names: string[] }; answer: string };
  workbench: {
    asked: { present: Version; earlier: [string, Version][]; kind: string; query: [string, string][]; plan: Plan };
    answer: Ending;
  };
};

type FromWorker = { update: string } | { answer: unknown; memory: number } | { failure: string };

/** The exports of src/web, as wasm-bindgen wraps them. */
declare module "oddsmith-core" {
  export default function start(from: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  export function catalogue(): string;
  export function rolls(text: string, isAtLeast: boolean, width: number): string;
  export function inspect(files: Files, path: string): string;
  export function sheet(path: string, bytes: Uint8Array, name?: string): string;
  export class Files {
    insert(path: string, bytes: Uint8Array): void;
    free(): void;
  }
  export class Workbench {
    keep(files: Files, path: string, contest: string | undefined): void;
    holds(version: string): boolean;
    answer(files: Files, path: string, contest: string | undefined, kind: string, query: string, plan: string): string;
  }
}
