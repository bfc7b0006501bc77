// node package.mjs BUILD-FOLDER OUTPUT.vsix: packs the extension with that build's server.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const source = dirname(fileURLToPath(import.meta.url));
const repository = join(source, '../..');
const [buildFolder, output] = process.argv.slice(2).map((path) => resolve(path));
const suffix = process.platform === 'win32' ? '.exe' : '';

if (!output || !existsSync(join(buildFolder, `hipls${suffix}`))) {
  console.error('usage: node package.mjs BUILD-FOLDER OUTPUT.vsix, where BUILD-FOLDER holds hipls');
  process.exit(2);
}

/** The licences of the packages that went into the bundle. */
function bundledLicences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const licence = ['LICENSE', 'LICENSE.md', 'License.txt'].map((name) => join(source, folder, name)).find(existsSync);
    return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(licence, 'utf8')}`;
  });
}

const stage = mkdtempSync(join(tmpdir(), 'hipls-vsix-'));
try {
  const bundle = await build({
    absWorkingDir: source,
    entryPoints: ['src/extension.ts'],
    outfile: join(stage, 'out/extension.js'),
    bundle: true,
    minify: true,
    metafile: true,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
  });
  writeFileSync(join(stage, 'NOTICES.txt'), bundledLicences(Object.keys(bundle.metafile.inputs)).join('\n\n'));
  for (const name of ['package.json', 'README.md', 'language-configuration.json', 'syntaxes', 'walkthrough']) {
    cpSync(join(source, name), join(stage, name), { recursive: true });
  }
  cpSync(join(repository, 'LICENSE'), join(stage, 'LICENSE'));
  cpSync(join(repository, 'docs/hipls.schema.json'), join(stage, 'hipls.schema.json'));
  for (const program of [`hipls${suffix}`, `hipls-clang${suffix}`, 'hipls-fetch-headers', 'libhipls-recorder.so']) {
    if (existsSync(join(buildFolder, program))) cpSync(join(buildFolder, program), join(stage, 'server', program));
  }
  writeFileSync(join(stage, '.vscodeignore'), '');
  await createVSIX({
    cwd: stage,
    packagePath: output,
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  rmSync(stage, { recursive: true });
}
