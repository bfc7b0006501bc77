// The commands that change text.
import * as vscode from 'vscode';
import { documentOf, toPosition, type Subject } from './places';
import type { Fixes, PortResult } from './protocol';
import { MESSAGE_MS, type Server } from './server';

/** Not awaited: a message may stay for ever. */
async function announce(result: PortResult, offersUndo: boolean): Promise<void> {
  const buttons = new Map<string, string>();
  if (result.left > 0) buttons.set('Next Finding', 'hipls.nextFinding');
  if (result.applied && offersUndo) buttons.set('Undo', 'hipls.undo');
  const choice = await vscode.window.showInformationMessage(result.message, ...buttons.keys());
  const command = choice && buttons.get(choice);
  if (command) await vscode.commands.executeCommand(command);
}

/** A port that leaves nothing to do needs no click to go away. */
function mention(result: PortResult): void {
  if (result.left > 0 || !result.applied) void announce(result, false);
  else vscode.window.setStatusBarMessage(result.message, MESSAGE_MS);
}

/** A document is on the disk a moment before it stops being dirty. */
let saving: Promise<unknown> = Promise.resolve();

async function saveOne(uri: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  if (!document.isDirty || document.isUntitled || (await document.save())) return;
  // VS Code may have saved it meanwhile, as it does after a refactoring.
  if ((await vscode.workspace.openTextDocument(document.uri)).isDirty) {
    throw new Error(`${vscode.workspace.asRelativePath(document.uri)} could not be saved.`);
  }
}

async function save(uris: string[]): Promise<void> {
  await Promise.all(uris.map(saveOne));
}

export async function portFile(server: Server, subject: Subject): Promise<void> {
  const document = await documentOf(subject);
  mention(await server.execute('hipls.portFile', { uri: document.uri.toString() }));
}

export async function portSelection(server: Server): Promise<void> {
  const selection = vscode.window.activeTextEditor?.selection;
  if (!selection || selection.isEmpty) throw new Error('Select the text to port first.');
  const { uri, version } = await documentOf(undefined);
  const range = { start: toPosition(selection.start), end: toPosition(selection.end) };
  mention(await server.execute('hipls.portFile', { uri: uri.toString(), version, range }));
}

export async function portWorkspace(server: Server, fixes: Fixes): Promise<void> {
  let result = await server.execute('hipls.portWorkspace', { fixes, ifSaved: true });
  if (result.unsaved) {
    if (!(await vscode.window.showWarningMessage(result.message, { modal: true }, 'Port and Save'))) return;
    result = await server.execute('hipls.portWorkspace', { fixes });
  }
  const saved = save(result.uris);
  saving = saved.catch(() => undefined);
  await saved;
  void announce(result, true);
}

/** A document that was in step with its file stays so. */
export async function undo(server: Server): Promise<void> {
  await saving;
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
  const result = await server.execute('hipls.undo', {});
  await save(result.uris.filter((uri) => !unsaved.includes(vscode.Uri.parse(uri).toString())));
  if (result.kept) void vscode.window.showWarningMessage(result.message);
  else vscode.window.setStatusBarMessage(result.message, MESSAGE_MS);
}
