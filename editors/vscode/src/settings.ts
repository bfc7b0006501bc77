// What the user's settings mean for the server.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import * as vscode from 'vscode';

const CPP_EXTENSIONS = [
  'llvm-vs-code-extensions.vscode-clangd',
  'ms-vscode.cpptools',
  'anysphere.cpptools',
  'ccls-project.ccls',
];
const PROGRAM = process.platform === 'win32' ? 'hipls.exe' : 'hipls';

export function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('hipls');
}

export function mode(): string {
  const chosen = configuration().get<string>('mode', 'auto');
  if (chosen !== 'auto') return chosen;
  return CPP_EXTENSIONS.some((id) => vscode.extensions.getExtension(id)) ? 'companion' : 'standalone';
}

/** Only what the user set: a default of ours would hide the project's choice in .hipls.json. */
export function serverSettings(): Record<string, unknown> {
  const section = configuration();
  const settings: Record<string, unknown> = {};
  for (const key of Object.keys(section)) {
    const levels = section.inspect(key);
    const value = levels?.workspaceValue ?? levels?.globalValue;
    if (value !== undefined && key !== 'server' && key !== 'trace') settings[key] = value;
  }
  return { ...settings, mode: mode() };
}

/** The path in the settings, if any. VS Code hides an untrusted workspace's from us. */
export function chosenServer(): string | undefined {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const path = configuration().get<string>('server.path', '');
  if (path === '') return undefined;
  const expanded = path.replace(/^~(?=[/\\])/, homedir).replaceAll('${workspaceFolder}', () => folder);
  return /[/\\]/.test(expanded) ? resolve(folder, expanded) : expanded;
}

/** The program to run, or nothing if it is missing. */
export function findServer(extension: vscode.Uri): string | undefined {
  const onPath = (name: string): string[] =>
    (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(homedir(), folder, name));
  const chosen = chosenServer();
  if (chosen === undefined) return [join(extension.fsPath, 'server', PROGRAM), ...onPath(PROGRAM)].find(existsSync);
  // A path of the user's own that leads into the workspace would still let the workspace choose.
  const candidates = onPath(chosen).filter(
    (path) => vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path)),
  );
  return candidates.find(existsSync);
}
