// Chooses the GPUs and the ROCm version, and keeps them in the settings.
import * as vscode from 'vscode';
import type { Server } from './server';
import { configuration } from './settings';

const PROJECTS_VERSION = "Use the project's setting, or the installed version";

export async function chooseTarget(server: Server): Promise<void> {
  const { gpus, rocmVersions } = await server.request('hipls/targets', {});
  const chosenGpus = await vscode.window.showQuickPick(
    gpus.map(({ name, lanes, description }) => ({
      label: name,
      description: `${description}, ${lanes} lanes`,
      picked: server.status?.arch.includes(name),
    })),
    { title: 'Port for which GPUs?', placeHolder: "Select none to use the project's setting", canPickMany: true, matchOnDescription: true },
  );
  if (!chosenGpus) return;
  const version = await vscode.window.showQuickPick([PROJECTS_VERSION, ...rocmVersions], {
    title: 'Port for which ROCm version?',
  });
  if (!version) return;
  const isGlobal = !vscode.workspace.workspaceFolders;
  const arch = chosenGpus.map(({ label }) => label);
  await configuration().update('arch', arch.length > 0 ? arch : undefined, isGlobal);
  await configuration().update('rocmVersion', version === PROJECTS_VERSION ? undefined : version, isGlobal);
}
