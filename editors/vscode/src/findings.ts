// Goes from one finding to the next.
import * as vscode from 'vscode';
import { cursor, fromRange } from './places';
import type { Server } from './server';

export async function goToFinding(server: Server, backward: boolean): Promise<void> {
  const finding = await server.request('hipls/nextFinding', { ...cursor(), backward });
  if (!finding) {
    void vscode.window.showInformationMessage('Nothing is left to review or to port by hand.');
    return;
  }
  const { start } = fromRange(finding.range);
  await vscode.window.showTextDocument(vscode.Uri.parse(finding.uri), { selection: new vscode.Range(start, start) });
  await vscode.commands.executeCommand('editor.action.showHover');
}
