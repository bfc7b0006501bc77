// Compares two records of `hipls record`. The server shows the result on the kernel.
import * as vscode from 'vscode';
import { fromRange } from './places';
import type { Server } from './server';

const QUESTIONS = [
  "The original's record, from the workspace's folder. Leave it empty to clear the last result.",
  "The port's record.",
  'A second record of the original, to tell noise from a fault. It may be empty.',
];

export async function compareRuns(server: Server, memory: vscode.Memento): Promise<void> {
  const earlier = memory.get<string[]>('records', []);
  const records: string[] = [];
  for (const [index, prompt] of QUESTIONS.entries()) {
    const answer = await vscode.window.showInputBox({ title: 'Compare two runs', prompt, value: earlier[index] ?? '' });
    if (answer === undefined) return;
    records.push(answer);
    if (!records[0]) break;
  }
  const [original = '', port = '', noise = ''] = records;
  if (original) await memory.update('records', records);
  const { differs, message, location } = await server.execute('hipls.compare', { original, port, noise });
  if (!location) {
    void (differs ? vscode.window.showWarningMessage : vscode.window.showInformationMessage)(message);
    return;
  }
  const { start } = fromRange(location.range);
  await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), { selection: new vscode.Range(start, start) });
  void vscode.window.showWarningMessage(message.split('\n')[0] ?? message);
}
