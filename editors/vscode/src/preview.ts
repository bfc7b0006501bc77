// The ported text beside a file, as a diff that follows typing.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { documentOf, PREVIEW_SCHEME, sourceOf, type Subject } from './places';
import type { Server } from './server';

export class Preview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.refresh((source) => source.toString() === document.uri.toString());
      }),
      // The target, or the project's own names, may have changed.
      server.onDidChangeStatus(() => {
        this.refresh(() => server.status !== undefined);
      }),
    );
  }

  async show(subject: Subject): Promise<void> {
    const document = await documentOf(subject);
    const { uri } = document;
    const ported = vscode.Uri.from({ scheme: PREVIEW_SCHEME, path: posix.join('/', uri.path), query: uri.toString() });
    // Opened here first, so that a failure is a message and not a broken editor.
    const { lineCount } = await vscode.workspace.openTextDocument(ported);
    // A port adds its lines at the top, so the cursor's line is counted from the end.
    const editor = vscode.window.activeTextEditor;
    const cursorLine = editor?.document === document ? editor.selection.active.line : 0;
    const line = Math.max(0, cursorLine + lineCount - document.lineCount);
    const selection = cursorLine > 0 ? new vscode.Range(line, 0, line, 0) : undefined;
    const title = `${posix.basename(uri.path)} ↔ HIP`;
    await vscode.commands.executeCommand('vscode.diff', uri, ported, title, { selection });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const textDocument = { uri: sourceOf(uri).toString() };
    return (await this.server.request('hipls/preview', { textDocument })).text;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private refresh(isStale: (source: vscode.Uri) => boolean): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === PREVIEW_SCHEME && isStale(sourceOf(uri))) this.changed.fire(uri);
    }
  }
}
