// An extension that lets the tests look into VS Code: one line of JSON in, one out.
const net = require('node:net');
const readline = require('node:readline');
const vscode = require('vscode');

const AsyncFunction = (async () => {}).constructor;

async function answer(line) {
  const [code, args] = JSON.parse(line);
  try {
    const run = new AsyncFunction('vscode', 'editor', 'args', code);
    return { value: await run(vscode, vscode.window.activeTextEditor, args) };
  } catch (error) {
    return { error: String(error.stack ?? error) };
  }
}

exports.activate = () => {
  const server = net.createServer((socket) => {
    readline.createInterface({ input: socket }).on('line', async (line) => {
      socket.write(`${JSON.stringify(await answer(line))}\n`);
    });
  });
  server.listen(process.env.DRIVER_SOCKET);
};
