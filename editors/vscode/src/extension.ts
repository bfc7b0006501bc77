import * as vscode from 'vscode';
import { Builds } from './build';
import { compareRuns } from './compare';
import { goToFinding } from './findings';
import { Pages } from './pages';
import type { Subject } from './places';
import { portFile, portSelection, portWorkspace, undo } from './port';
import { PortingView } from './portingView';
import { Preview } from './preview';
import { MissingServer, Server } from './server';
import { showStatus } from './statusItem';
import { chooseTarget } from './target';

let stopServer: (() => Promise<void>) | undefined;

/** A failure becomes a message in the server's own words. */
function register(name: string, run: (argument: never) => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(`hipls.${name}`, async (argument: never) => {
    try {
      await run(argument);
    } catch (error) {
      if (error instanceof MissingServer) return;
      void vscode.window.showWarningMessage(error instanceof Error ? error.message : String(error));
    }
  });
}

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionUri);
  const preview = new Preview(server);
  const pages = new Pages(server);
  const builds = new Builds(server);
  stopServer = () => server.stop();
  context.subscriptions.push(
    server,
    preview,
    pages,
    builds,
    new PortingView(server, context.workspaceState),
    showStatus(server),
    register('portFile', (subject: Subject) => portFile(server, subject)),
    register('portSelection', () => portSelection(server)),
    register('portWorkspace', () => portWorkspace(server, 'safe')),
    register('portWorkspaceWithReview', () => portWorkspace(server, 'all')),
    register('portAndBuild', () => builds.run()),
    register('compare', () => compareRuns(server, context.workspaceState)),
    register('undo', () => undo(server)),
    register('applyAction', (action: unknown) => server.forward('hipls.applyAction', action)),
    register('preview', (subject: Subject) => preview.show(subject)),
    register('nextFinding', () => goToFinding(server, false)),
    register('previousFinding', () => goToFinding(server, true)),
    register('explain', (finding?: { code?: string }) => pages.explain(finding)),
    register('lookup', (name: unknown) => pages.lookup(name)),
    register('report', () => pages.report()),
    register('doctor', () => pages.doctor()),
    register('setTarget', () => chooseTarget(server)),
    register('restart', () => server.restart()),
  );
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
