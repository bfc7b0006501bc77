// The Porting view: the files that have findings, blockers first, and how far the port has come.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { fromRange } from './places';
import type { FileSummary, Finding, Tally } from './protocol';
import type { Server } from './server';

type Row = FileSummary | Finding;

const REFRESH_DELAY_MS = 300;
const MOST_ROWS_UNFOLDED = 15;
const BAR_CELLS = 10;
const PEAK_KEY = 'mostFindings';
const SEVERITY_ICONS = { 1: 'error', 2: 'warning', 3: 'info', 4: 'lightbulb' } as const;

function icon(severity: Finding['severity']): vscode.ThemeIcon {
  const colour = { 1: 'problemsErrorIcon', 2: 'problemsWarningIcon', 3: 'problemsInfoIcon', 4: 'editorLightBulb' };
  return new vscode.ThemeIcon(SEVERITY_ICONS[severity], new vscode.ThemeColor(`${colour[severity]}.foreground`));
}

/** Manual work comes first, and hints last. */
function urgency({ fix, severity }: Finding): number {
  return severity + (fix === 'safe' || severity > 2 ? 2 : 0);
}

function describe({ automatic, review, manual }: Tally): string {
  const parts = [
    [manual, 'by hand'],
    [review, 'to review'],
    [automatic, 'automatic'],
  ] as const;
  return parts.flatMap(([count, kind]) => (count > 0 ? `${count} ${kind}` : [])).join(', ');
}

function fileItem({ uri, path, tally }: FileSummary): vscode.TreeItem {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  // A long list would push every other file out of the view.
  const isOpen = tally.blockers > 0 && tally.findings <= MOST_ROWS_UNFOLDED;
  const item = new vscode.TreeItem(posix.basename(path), isOpen ? Expanded : Collapsed);
  const folder = posix.dirname(path);
  item.id = uri;
  item.description = folder === '.' ? describe(tally) : `${describe(tally)} · ${folder}`;
  item.tooltip = `${path}: ${describe(tally)}`;
  item.iconPath = icon(tally.blockers > 0 ? 1 : tally.manual + tally.review > 0 ? 2 : 3);
  item.contextValue = tally.automatic > 0 ? 'portableFile' : 'file';
  return item;
}

function findingItem({ uri, range, code, severity, message }: Finding): vscode.TreeItem {
  const item = new vscode.TreeItem(message);
  item.description = `line ${range.start.line + 1}`;
  item.tooltip = `${message} [${code}]`;
  item.iconPath = icon(severity);
  item.contextValue = 'finding';
  item.command = {
    title: 'Go to the Finding',
    command: 'vscode.open',
    arguments: [vscode.Uri.parse(uri), { selection: fromRange(range) }],
  };
  return item;
}

export class PortingView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('hipls.porting', { treeDataProvider: this });
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  /** `memory` keeps the most findings that the workspace has had, from which progress is counted. */
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.view,
      server.onDidChangeStatus(() => {
        this.showProgress();
        this.refreshSoon();
      }),
      // Typing moves findings without changing their number.
      vscode.languages.onDidChangeDiagnostics(() => {
        this.refreshSoon();
      }),
    );
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return 'tally' in row ? fileItem(row) : findingItem(row);
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!this.server.status?.active) return [];
    if (!row) return (await this.server.request('hipls/summary', {})).files;
    const findings = await this.server.request('hipls/findings', { textDocument: { uri: row.uri }, all: true });
    return findings.sort((a, b) => urgency(a) - urgency(b));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.changed.fire(undefined);
    }, REFRESH_DELAY_MS);
  }

  private showProgress(): void {
    const { status } = this.server;
    if (!status?.active || status.indexing) return;
    const { automatic, review, manual } = status.tally;
    const left = automatic + review + manual;
    const peak = Math.max(left, this.memory.get(PEAK_KEY, 0));
    void this.memory.update(PEAK_KEY, peak);
    const people = review + manual;
    this.view.badge = { value: people, tooltip: `${people} to review or to port by hand` };
    const filled = Math.floor((BAR_CELLS * (peak - left)) / peak);
    this.view.message =
      left > 0 ? `${'■'.repeat(filled)}${'□'.repeat(BAR_CELLS - filled)} ${peak - left} of ${peak} done` : undefined;
  }
}
