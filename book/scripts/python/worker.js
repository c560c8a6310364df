// Runs fastica_ref.classroom.page in Pyodide, away from the page, which can therefore end it.

/** @param {string} kind @param {string | number} [value] */
const tell = (kind, value) => postMessage([kind, value]);
const address = (/** @type {string} */ path) => new URL(path, location.href).href;

/**
 * Return a fetch that counts bytes and reports failure. Pyodide does neither: when its
 * WebAssembly does not arrive, it waits for ever.
 * @param {string[]} gzipped Files that the site holds only as NAME.gzip, since a plain server
 *   compresses nothing.
 * @returns {typeof fetch}
 */
function watchedFetch(gzipped) {
  const plainFetch = fetch;
  let bytes = 0;
  return async (resource, options) => {
    const name = String(resource);
    const packed = gzipped.map(address).includes(name);
    const url = packed ? `${name}.gzip` : name;
    try {
      const response = await plainFetch(url, options);
      if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
      const counter = new TransformStream({
        transform(chunk, stream) {
          bytes += chunk.length;
          tell("loading", bytes);
          stream.enqueue(chunk);
        },
      });
      let body = response.body.pipeThrough(counter);
      if (packed) body = body.pipeThrough(new DecompressionStream("gzip"));
      const type = name.endsWith(".wasm") ? "application/wasm" : "";
      return new Response(await new Response(body).blob(), { headers: { "Content-Type": type } });
    } catch (error) {
      tell("lab_load_failed", `${url}: ${error}`);
      return new Promise(() => {}); // the page now ends this worker
    }
  };
}

async function start() {
  tell("loading", 0);
  const plainFetch = fetch;
  const sources = await (await fetch(address("sources.json"), { cache: "no-cache" })).json();
  self.fetch = watchedFetch(sources.gzipped);
  const wheel = fetch(address(sources.wheel), { cache: "no-cache" });
  // The worker's name lists what it needs beyond NumPy. The CDN's SciPy is built for the CDN's NumPy.
  const folder = self.name ? sources.full : sources.pyodide;
  const carried = folder !== sources.full;
  const libraries = self.name ? ["numpy", "scipy", "matplotlib"] : ["numpy"];
  // The site's copies end in .js, since many servers give .mjs a type that browsers refuse.
  const script = (/** @type {string} */ name) =>
    import(address(`${folder}${name}.${carried ? "js" : "mjs"}`));
  /** @type {[typeof import("pyodide"), any]} */
  const [{ loadPyodide }, core] = await Promise.all([
    script("pyodide"),
    carried && script("pyodide.asm"),
  ]);
  const runtime = await loadPyodide({
    indexURL: address(folder),
    ...(carried && { createPyodideModule: core.default }),
    packages: carried ? [address(sources.numpy)] : libraries,
    env: { MPLBACKEND: "Agg" },
    stdin: () => null,
    stdout: () => {},
  });
  if (self.name) await runtime.loadPackagesFromImports(`import ${self.name}`);
  runtime.unpackArchive(await (await wheel).arrayBuffer(), "wheel");
  self.fetch = plainFetch;
  return runtime.pyimport("fastica_ref.classroom.page").reply;
}

const started = start();
started.catch(() => {}); // the first request reports it

self.onmessage = async ({ data: request }) => {
  let failure = "lab_load_failed";
  try {
    const reply = await started;
    failure = "lab_crashed";
    tell("running");
    const printed = (/** @type {string} */ text) => tell("printed", text);
    tell("reply", reply(request, printed));
  } catch (error) {
    tell(failure, String(error).trim().split("\n").at(-1));
  }
};
