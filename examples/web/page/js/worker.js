// Runs Python off the main thread, so that a thinking computer never freezes the page.

const SITE = new URL("..", import.meta.url);

async function download(path) {
  const response = await fetch(new URL(path, SITE));
  if (!response.ok) throw new Error(`${path} could not be fetched (${response.status})`);
  return response;
}

async function startPython() {
  const manifest = await (await download("python-manifest.json")).json();
  const { loadPyodide } = await import(new URL(`${manifest.pyodide}/pyodide.mjs`, SITE));
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide(),
    ...manifest.archives.map(async (path) => (await download(path)).arrayBuffer()),
  ]);
  // Pure wheels need only unpacking, and the working folder is on sys.path.
  for (const archive of archives) pyodide.unpackArchive(archive, "zip");
  globalThis.pyodide = pyodide; // to try the library from the worker's console
  return pyodide.pyimport("bridge").Bridge();
}

const bridge = startPython();

// Replies leave in the order in which requests came. The page sends null to await the start.
onmessage = async ({ data: request }) => {
  try {
    const python = await bridge;
    postMessage(request ? JSON.parse(python.handle(JSON.stringify(request))) : {});
  } catch (error) {
    const message = String(error.message ?? error).trim().split("\n").at(-1);
    postMessage({ error: { kind: "broken", message } });
  }
};
