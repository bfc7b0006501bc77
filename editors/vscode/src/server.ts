// The server's life, and typed requests to it.
import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  State,
  type DynamicFeature,
  type ErrorHandler,
  type InitializeParams,
  type LanguageClientOptions,
  type StaticFeature,
} from 'vscode-languageclient/node';
import type { Commands, Requests, Status } from './protocol';
import { chosenServer, configuration, findServer, mode, serverSettings } from './settings';

/** How long a message stays in the status bar. */
export const MESSAGE_MS = 8000;

const GPU_LANGUAGES = ['cuda-cpp', 'hip'];

export const DOCUMENTS = [
  ...[...GPU_LANGUAGES, 'c', 'cpp', 'cmake', 'makefile'].flatMap((language) => [
    { scheme: 'file', language },
    { scheme: 'untitled', language },
  ]),
  { scheme: 'file', pattern: '**/{CMakeLists.txt,*.cmake,setup.py}' },
];

/** The user has been told how to get the server, and needs no second message. */
export class MissingServer extends Error {}

class Client extends LanguageClient {
  /** The library would register the server's commands under the names of ours. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const runsCommands =
      'registrationType' in feature && feature.registrationType.method === ExecuteCommandRequest.method;
    if (!runsCommands) super.registerFeature(feature);
  }

  /** A write to a server that has just died would stop the client for good, and so prevent the restart. */
  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return { error: () => ({ action: ErrorAction.Continue, handled: true }), closed: () => usual.closed() };
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { hiplsStatus: true, hiplsWriteClosedFiles: true };
  }
}

export class Server implements vscode.Disposable {
  /** Nothing while no server runs. */
  status: Status | undefined;

  private readonly statusChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;

  private readonly log = vscode.window.createOutputChannel('hipls', { log: true });
  private readonly subscriptions: vscode.Disposable;
  private client: Promise<Client | undefined>;
  private launchedAs = '';
  private missingWasNamed = false;

  constructor(private readonly extension: vscode.Uri) {
    this.client = this.start();
    const restartIfStale = (): void => {
      if (this.launchedAs !== this.launch()) void this.restart();
    };
    this.subscriptions = vscode.Disposable.from(
      this.log,
      this.statusChanged,
      vscode.workspace.onDidOpenTextDocument(() => void this.nameMissingServerOnce()),
      vscode.workspace.onDidGrantWorkspaceTrust(restartIfStale),
      vscode.extensions.onDidChange(restartIfStale),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('hipls')) restartIfStale();
      }),
    );
    void this.nameMissingServerOnce();
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    return (await this.running()).sendRequest(method, params);
  }

  execute<C extends keyof Commands>(command: C, argument: Commands[C][0]): Promise<Commands[C][1]> {
    return this.forward(command, argument);
  }

  async forward<Result>(command: string, argument: unknown): Promise<Result> {
    return (await this.running()).sendRequest(ExecuteCommandRequest.method, { command, arguments: [argument] });
  }

  async restart(): Promise<void> {
    this.launchedAs = this.launch();
    this.missingWasNamed = false;
    this.client = this.stop().then(() => this.start());
    await this.nameMissingServerOnce();
  }

  async stop(): Promise<void> {
    // A server that has died, or hangs, cannot say goodbye; the library then ends it.
    await (await this.client)?.dispose().catch(() => undefined);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** All that only a new server can change. */
  private launch(): string {
    return JSON.stringify([chosenServer(), findServer(this.extension), this.arguments(), mode()]);
  }

  private arguments(): string[] {
    return configuration().get<string[]>('server.arguments', []);
  }

  private async start(): Promise<Client | undefined> {
    this.launchedAs = this.launch();
    const command = findServer(this.extension);
    if (command === undefined) return undefined;
    const options: LanguageClientOptions = {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      initializationOptions: { mode: mode() },
      middleware: {
        // Asked or unasked, the library would send our defaults too.
        workspace: {
          configuration: ({ items }) => items.map(serverSettings),
          didChangeConfiguration: (): Promise<void> =>
            client.sendNotification(DidChangeConfigurationNotification.type, { settings: { hipls: serverSettings() } }),
        },
        // The library drops the server's refusal in silence.
        resolveCodeAction: async (action, token, next) => {
          try {
            return await next(action, token);
          } catch (error) {
            if (error instanceof vscode.CancellationError && !token.isCancellationRequested) {
              vscode.window.setStatusBarMessage('The text has changed since this fix was offered.', MESSAGE_MS);
            }
            throw error;
          }
        },
      },
    };
    const client: Client = new Client('hipls', 'hipls', { command, args: this.arguments() }, options);
    client.onNotification('hipls/status', (status: Status) => {
      this.setStatus(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.setStatus(undefined);
    });
    // The library has shown why it failed.
    await client.start().catch(() => undefined);
    return client;
  }

  private async running(): Promise<Client> {
    if (!(await this.client) && findServer(this.extension)) await this.restart();
    const client = await this.client;
    if (client) return client;
    void this.nameMissingServer();
    throw new MissingServer();
  }

  private setStatus(status: Status | undefined): void {
    this.status = status;
    this.statusChanged.fire();
  }

  /** Someone who only writes C++ hears nothing. */
  private async nameMissingServerOnce(): Promise<void> {
    const isMissing = !(await this.client);
    const isNeeded = vscode.workspace.textDocuments.some(({ languageId }) => GPU_LANGUAGES.includes(languageId));
    if (isMissing && isNeeded && !this.missingWasNamed) void this.nameMissingServer();
  }

  private async nameMissingServer(): Promise<void> {
    this.missingWasNamed = true;
    const chosen = chosenServer();
    const message =
      chosen === undefined
        ? 'The hipls server was not found. Build it with "cmake -S . -B build && cmake --build build", and set hipls.server.path.'
        : `The hipls server ${chosen} was not found${vscode.workspace.isTrusted ? '' : ' outside this untrusted workspace'}. Correct the setting hipls.server.path, or clear it to use the server in this extension.`;
    if (await vscode.window.showErrorMessage(message, 'Open Settings')) {
      await vscode.commands.executeCommand('workbench.action.openSettings', 'hipls.server.path');
    }
  }
}
