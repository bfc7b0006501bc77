// Between the editor's places and the protocol's.
import * as vscode from 'vscode';
import type { Position, Range } from 'vscode-languageclient';
import type { Place } from './protocol';
import { DOCUMENTS } from './server';

export const PREVIEW_SCHEME = 'hipls-port';

/** What a command may be given: a file from a menu, a row of the Porting view, or a code lens's argument. */
export type Subject = vscode.Uri | { uri: string; version?: number } | undefined;

export function toPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}

export function fromRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** The file behind a preview, or else the file itself. */
export function sourceOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === PREVIEW_SCHEME ? vscode.Uri.parse(uri.query) : uri;
}

/** The subject's document, or else the active one. Text pasted into a new tab is taken for CUDA. */
export async function documentOf(subject: Subject): Promise<vscode.TextDocument> {
  const given = subject instanceof vscode.Uri ? subject : subject?.uri ? vscode.Uri.parse(subject.uri) : undefined;
  const uri = given ?? vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new Error('Open a CUDA file first.');
  const document = await vscode.workspace.openTextDocument(sourceOf(uri));
  if (vscode.languages.match(DOCUMENTS, document)) return document;
  if (document.isUntitled) return vscode.languages.setTextDocumentLanguage(document, 'cuda-cpp');
  throw new Error('This is not a CUDA, HIP, C, C++ or build file.');
}

/** The cursor, if it is in a document that the server has. */
export function cursor(): Place {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !vscode.languages.match(DOCUMENTS, editor.document)) return {};
  return { textDocument: { uri: editor.document.uri.toString() }, position: toPosition(editor.selection.start) };
}
