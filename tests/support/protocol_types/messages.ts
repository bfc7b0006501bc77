// The type of each message: LSP's by method, and hipls's own from docs/dev/protocol.md.
import type * as lsp from 'vscode-languageserver-protocol';

type Package = typeof lsp;
type Declarations = {
  [Name in keyof Package as Package[Name] extends { method: infer Method extends string; type: unknown }
    ? Method
    : never]: Package[Name] extends { type: infer Type } ? Type : never;
};
type Published<Method> = Method extends keyof Declarations ? Declarations[Method] : never;

interface Tally {
  findings: number;
  automatic: number;
  review: number;
  manual: number;
  blockers: number;
}
interface Finding {
  uri: string;
  range: lsp.Range;
  code: string;
  severity: lsp.DiagnosticSeverity;
  message: string;
  fix: 'safe' | 'review' | 'none';
}
interface Status {
  active: boolean;
  indexing: boolean;
  text: string;
  tally: Tally;
  documents: { uri: string; tally: Tally }[];
  arch: string[];
  rocmVersion: string;
  canUndo: boolean;
}
interface PortResult {
  applied: boolean;
  uris: string[];
  fixed: number;
  left: number;
  message: string;
  kept?: string[];
  unsaved?: string[];
}
interface OwnParams {
  '$/progress': {
    token: lsp.ProgressToken;
    value: lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd;
  };
  'hipls/status': Status;
}
interface OwnResults {
  shutdown: null;
  'hipls/join': { processId: number };
  'hipls.portFile': PortResult;
  'hipls.portWorkspace': PortResult;
  'hipls.portAndBuild': {
    succeeded: boolean;
    message: string;
    log: string;
    findings: Finding[];
    products: { uri: string; text: string }[];
  };
  'hipls.compare': { differs: boolean; message: string; location?: lsp.Location };
  'hipls.undo': PortResult;
  'hipls.applyAction': PortResult;
  'hipls.setTarget': Status;
  'hipls.report': { uri: string; path: string; message: string };
  'hipls.doctor': { text: string };
  'hipls/preview': { text: string; version: number | null; fixed: number; left: number };
  'hipls/nextFinding': Finding | null;
  'hipls/findings': Finding[];
  'hipls/summary': { files: { uri: string; path: string; tally: Tally }[]; tally: Tally; analyses: number };
  'hipls/explain': { code: string; markdown: string } | null;
  'hipls/parse': { version: number; state: 'clean' | 'errors' | 'unchecked'; inactive: lsp.Range[] };
  'hipls/rules': { code: string; summary: string }[];
  'hipls/lookup': { found: boolean; text: string; suggestions: string[] };
  'hipls/targets': { gpus: { name: string; lanes: number; description: string }[]; rocmVersions: string[] };
  'hipls/status': Status;
}

type Id = number | string;

export type Call<Method> = { jsonrpc: '2.0'; method: Method } & (Method extends keyof OwnParams
  ? { params: OwnParams[Method] }
  : [Published<Method>] extends [never]
    ? never
    : Published<Method> extends lsp.RequestType0<unknown, unknown>
      ? { id: Id }
      : Published<Method> extends lsp.RequestType<infer Params, unknown, unknown>
        ? { id: Id; params: Params }
        : Published<Method> extends lsp.NotificationType<infer Params>
          ? { params: Params }
          : never);

type Fixes = { fixes?: 'safe' | 'all' };
type Place = { textDocument?: lsp.TextDocumentIdentifier; position?: lsp.Position };
type Nothing = Record<string, never>;
interface OwnArguments {
  'hipls.portFile': Fixes & { uri: string; version?: number; range?: lsp.Range };
  'hipls.portWorkspace': Fixes & { uri?: string; ifSaved?: boolean; verify?: boolean };
  'hipls.portAndBuild': { trusted?: boolean; uri?: string; buildFolder?: string; arguments?: string[] };
  'hipls.compare': { original?: string; port?: string; noise?: string; tolerance?: string; ignore?: string };
  'hipls.undo': Nothing;
  'hipls.applyAction': object;
  'hipls.setTarget': { arch?: string[] | null; rocmVersion?: string | null };
  'hipls.report': { uri?: string; show?: boolean };
  'hipls.doctor': { uri?: string };
}
interface OwnRequests {
  'hipls/preview': Fixes & { textDocument: lsp.TextDocumentIdentifier };
  'hipls/nextFinding': Place & { backward?: boolean };
  'hipls/findings': { textDocument?: lsp.TextDocumentIdentifier; all?: boolean; offset?: number; limit?: number };
  'hipls/summary': Nothing;
  'hipls/explain': { code: string } | Required<Place>;
  'hipls/rules': Nothing;
  'hipls/lookup': { name: string; format?: lsp.MarkupKind };
  'hipls/targets': { textDocument?: lsp.TextDocumentIdentifier };
  'hipls/status': { textDocument?: lsp.TextDocumentIdentifier };
}

/** What a client sends, by its method or its command. */
export type Ask<Name> = Name extends keyof OwnArguments
  ? Call<'workspace/executeCommand'> & { params: { arguments: [OwnArguments[Name]] } }
  : Name extends keyof OwnRequests
    ? { jsonrpc: '2.0'; id: Id; method: Name; params: OwnRequests[Name] }
    : Name extends '$/cancelRequest' | '$/setTrace'
      ? { jsonrpc: '2.0'; method: Name; params: { id: Id } | lsp.SetTraceParams }
      : Name extends 'shutdown' | 'exit'
        ? { jsonrpc: '2.0'; id?: Id; method: Name; params?: null } // Eglot sends that null
        : Call<Name>;

type OnTheWire<Result> = Result extends void ? null : Result;

export interface Answer<Method> {
  jsonrpc: '2.0';
  id: Id;
  result: Method extends keyof OwnResults
    ? OwnResults[Method]
    : [Published<Method>] extends [never]
      ? never
      : Published<Method> extends lsp.RequestType0<infer Result, unknown>
        ? OnTheWire<Result>
        : Published<Method> extends lsp.RequestType<unknown, infer Result, unknown>
          ? OnTheWire<Result>
          : never;
}

export interface Failure {
  jsonrpc: '2.0';
  id: Id | null;
  error: { code: number; message: string };
}
