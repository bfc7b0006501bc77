// What is left to port: in the status bar, and as the context keys that menus test.
import * as vscode from 'vscode';
import type { Server } from './server';

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('hipls.status', vscode.StatusBarAlignment.Left);
  item.name = 'HIP Porting';
  item.command = 'hipls.porting.focus';

  const update = (): void => {
    const { status } = server;
    const current = vscode.window.activeTextEditor?.document.uri.toString();
    const file = status?.documents.find(({ uri }) => uri === current);
    const keys = { active: status?.active, canUndo: status?.canUndo, fileIsPortable: file && file.tally.automatic > 0 };
    for (const [key, value] of Object.entries(keys)) {
      void vscode.commands.executeCommand('setContext', `hipls.${key}`, value === true);
    }
    if (!status?.active) {
      item.hide();
      return;
    }
    item.text = `$(${status.indexing ? 'sync~spin' : 'chip'}) HIP: ${status.text}`;
    item.tooltip = `Porting for ${status.arch.join(' and ')}, ROCm ${status.rocmVersion}`;
    item.show();
  };
  return vscode.Disposable.from(item, server.onDidChangeStatus(update), vscode.window.onDidChangeActiveTextEditor(update));
}
