// The server's own requests and commands, as docs/dev/protocol.md gives them.
import type { Position, Range, TextDocumentIdentifier } from 'vscode-languageclient';

export type Fixes = 'safe' | 'all';

export interface Tally {
  findings: number;
  automatic: number;
  review: number;
  manual: number;
  blockers: number;
}

export interface Finding {
  uri: string;
  range: Range;
  code: string;
  severity: 1 | 2 | 3 | 4;
  message: string;
  fix: 'safe' | 'review' | 'none';
}

export interface FileSummary {
  uri: string;
  path: string;
  tally: Tally;
}

export interface Status {
  active: boolean;
  indexing: boolean;
  text: string;
  tally: Tally;
  documents: { uri: string; tally: Tally }[];
  arch: string[];
  rocmVersion: string;
  canUndo: boolean;
}

export interface PortResult {
  applied: boolean;
  uris: string[];
  left: number;
  message: string;
  kept?: string[];
  unsaved?: string[];
}

export interface Place {
  textDocument?: TextDocumentIdentifier;
  position?: Position;
}

type Nothing = Record<string, never>;

/** Each method with its parameters and its result. */
export interface Requests {
  'hipls/preview': [{ textDocument: TextDocumentIdentifier }, { text: string }];
  'hipls/nextFinding': [Place & { backward: boolean }, Finding | null];
  'hipls/findings': [{ textDocument?: TextDocumentIdentifier; all?: boolean }, Finding[]];
  'hipls/summary': [Nothing, { files: FileSummary[]; tally: Tally }];
  'hipls/explain': [Place | { code: string }, { code: string; markdown: string } | null];
  'hipls/rules': [Nothing, { code: string; summary: string }[]];
  'hipls/lookup': [{ name: string }, { found: boolean; text: string; suggestions: string[] }];
  'hipls/targets': [
    Nothing,
    { gpus: { name: string; lanes: number; description: string }[]; rocmVersions: string[] },
  ];
}

/** Each command with its argument and its result. */
export interface Commands {
  'hipls.portFile': [{ uri: string; version?: number; range?: Range }, PortResult];
  'hipls.portWorkspace': [{ fixes: Fixes; ifSaved?: boolean }, PortResult];
  'hipls.portAndBuild': [
    { trusted: boolean; uri?: string; arguments: string[] },
    { succeeded: boolean; message: string; log: string; findings: Finding[] },
  ];
  'hipls.compare': [
    { original: string; port: string; noise: string },
    { differs: boolean; message: string; location?: { uri: string; range: Range } },
  ];
  'hipls.undo': [Nothing, PortResult];
  'hipls.report': [Nothing, { path: string }];
  'hipls.doctor': [{ uri?: string }, { text: string }];
}
