// Serves a folder on 127.0.0.1, by default the repository. Run directly, it serves the folder named after it, or
// the demo site, and prints the address.
import { readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const types = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.webp': 'image/webp',
};

export const repository = fileURLToPath(new URL('..', import.meta.url));

/** These make a page's clock step by 5 µs instead of 100. */
export const ISOLATION = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Resolves to `{ url, close }`. Port 0 takes any free one. `headers` may be a function of the path. */
export async function serve({ root = repository, port = 0, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
      const path = decodeURIComponent(pathname);
      if (path === '/favicon.ico') return response.writeHead(204).end();
      if (/[/\\]\./.test(path)) return response.writeHead(404).end('Not found');
      const file = join(root, path.endsWith('/') ? `${path}index.html` : path);
      // A page's relative links need the slash after its folder.
      if ((await stat(file)).isDirectory())
        return response.writeHead(302, { location: `./${basename(pathname)}/${search}` }).end();
      const body = await readFile(file);
      const type = types[extname(file)] ?? 'application/octet-stream';
      const extra = typeof headers === 'function' ? headers(path) : headers;
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store', ...extra }).end(body);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  await new Promise((resolve, reject) => server.once('error', reject).listen(port, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** Serves what `make site` built. The demos need no special headers, and get none. */
export function serveSite(port = 0) {
  const headers = (path) => (path.startsWith('/benchmark/') ? ISOLATION : {});
  return serve({ root: join(repository, 'build/site'), port, headers });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const root = process.argv[2];
  const start = (port) => (root ? serve({ root, port }) : serveSite(port));
  const { url } = await start(Number(process.env.PORT ?? 8080)).catch(() => start(0));
  console.log(`The demo is at ${url}/`);
}
