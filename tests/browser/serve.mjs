// A static server on loopback. As a program: node serve.mjs FOLDER PORT
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** What the viewer must be content with. */
export const STRICT_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; img-src data:";

/** Serves `folder` below `base`. `requests` collects the paths that were asked for. */
export async function serve(folder, { port = 0, base = "/", policy = STRICT_POLICY } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    // Parsing removes every `..`, and nothing is decoded afterwards.
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    const file = join(folder, pathname.slice(base.length) || "index.html");
    const body = pathname.startsWith(base) && (await readFile(file).catch(() => null));
    if (!body) return response.writeHead(404).end("Not found");
    response.setHeader("content-type", TYPES[extname(file)] ?? "application/octet-stream");
    if (policy) response.setHeader("content-security-policy", policy);
    response.end(body);
  });
  await new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}${base}`, requests, close };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serve(process.argv[2], { port: Number(process.argv[3]) });
  console.log(`inforce is at ${url}`);
}
