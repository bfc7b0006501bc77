// The command that runs the project's build.
import * as vscode from 'vscode';
import { fromRange } from './places';
import type { Finding } from './protocol';
import type { Server } from './server';

const { Error: ERROR, Warning, Information, Hint } = vscode.DiagnosticSeverity;
const SEVERITIES = { 1: ERROR, 2: Warning, 3: Information, 4: Hint };

function toDiagnostic({ range, message, severity, code }: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(fromRange(range), message, SEVERITIES[severity]);
  return Object.assign(diagnostic, { code, source: 'hipls' });
}

export class Builds {
  private readonly problems = vscode.languages.createDiagnosticCollection('hipls build');
  private lastArguments = '';

  constructor(private readonly server: Server) {}

  async run(): Promise<void> {
    if (!vscode.workspace.isTrusted) throw new Error("A build runs the project's code, so trust this workspace first.");
    const typed = await vscode.window.showInputBox({
      title: 'Save, port and build the workspace',
      prompt: 'Arguments for CMake or make, if the build needs any.',
      value: this.lastArguments,
    });
    if (typed === undefined) return;
    this.lastArguments = typed;
    await vscode.workspace.saveAll();
    const active = vscode.window.activeTextEditor?.document.uri;
    const result = await this.server.execute('hipls.portAndBuild', {
      trusted: true,
      uri: active && vscode.workspace.getWorkspaceFolder(active)?.uri.toString(),
      arguments: typed.split(' ').filter(Boolean),
    });
    this.problems.clear();
    this.problems.set(result.findings.map((finding) => [vscode.Uri.parse(finding.uri), [toDiagnostic(finding)]]));
    if (!result.succeeded) await vscode.commands.executeCommand('workbench.actions.view.problems');
    const show = result.succeeded ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
    void show(result.message, 'Show the Output').then(
      (choice) => choice && vscode.window.showTextDocument(vscode.Uri.parse(result.log)),
    );
  }

  dispose(): void {
    this.problems.dispose();
  }
}
