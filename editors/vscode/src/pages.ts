// The commands that show something to read.
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { cursor } from './places';
import type { Server } from './server';

const SCHEME = 'hipls-page';

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  private reportPanel: vscode.WebviewPanel | undefined;

  constructor(private readonly server: Server) {}

  /** Explains the given finding, else the one at the cursor, else a rule that the user picks. */
  async explain(finding?: { code?: string }): Promise<void> {
    const place = cursor();
    let page = !finding?.code && place.position ? await this.server.request('hipls/explain', place) : null;
    if (!page) {
      const code = finding?.code ?? (await this.pickRule());
      page = code === undefined ? null : await this.server.request('hipls/explain', { code });
    }
    if (page) await this.showMarkdown(page.code, page.markdown);
  }

  async lookup(given?: unknown): Promise<void> {
    const name = typeof given === 'string' ? given : await askForName();
    if (!name) return;
    const entry = await this.server.request('hipls/lookup', { name: name.trim() });
    if (entry.found) return this.showMarkdown(name.trim(), entry.text);
    if (entry.suggestions.length === 0) throw new Error(entry.text);
    const other = await vscode.window.showQuickPick(entry.suggestions, {
      title: `hipls does not know ${name}. Did you mean one of these?`,
    });
    if (other) await this.lookup(other);
  }

  async doctor(): Promise<void> {
    const { text } = await this.server.execute('hipls.doctor', { uri: cursor().textDocument?.uri });
    await vscode.window.showTextDocument(this.publish('hipls doctor.txt', text));
  }

  /** In a tab and not a browser, as the file may be on a remote machine. */
  async report(): Promise<void> {
    const { path } = await this.server.execute('hipls.report', {});
    this.reportPanel?.dispose();
    this.reportPanel = vscode.window.createWebviewPanel('hipls.report', 'Porting Report', vscode.ViewColumn.Active, {
      enableScripts: true,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    this.reportPanel.webview.html = await readFile(path, 'utf8');
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? 'This page is from an earlier session. Run its command again.';
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, this.registration).dispose();
  }

  private async pickRule(): Promise<string | undefined> {
    const rules = await this.server.request('hipls/rules', {});
    const items = rules.map(({ code, summary }) => ({ label: code, description: summary }));
    return (await vscode.window.showQuickPick(items, { title: 'Explain a rule', matchOnDescription: true }))?.label;
  }

  private publish(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    return uri;
  }

  private async showMarkdown(name: string, markdown: string): Promise<void> {
    await vscode.commands.executeCommand('markdown.showPreviewToSide', this.publish(`${name}.md`, markdown));
  }
}

function askForName(): Thenable<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const word = editor?.document.getWordRangeAtPosition(editor.selection.start);
  return vscode.window.showInputBox({ prompt: 'A CUDA or HIP name', value: word && editor?.document.getText(word) });
}
