// Requests to the server. A failure is an Error with the `kind`, `values` and `detail` of a problem.

// A copied address often has the punctuation of a sentence after it, which is no part of the token.
export const token = location.hash.match(/token=([a-z\d]*)/i)?.[1] ?? "";
window.onhashchange = () => location.reload();

export const problem = (facts) => Object.assign(new Error(facts.kind), facts);
const offline = () => Promise.reject(problem({ kind: "offline" }));

export async function send(path, options = {}) {
  // Made outside `fetch`, so that a request that cannot be made is not blamed on the server.
  const request = new Request(`api/${path}`, { ...options, headers: { "X-Taoci-Token": token, ...options.headers } });
  const response = await fetch(request).catch(offline);
  if (response.ok) return response;
  throw problem(await response.json().catch(() => ({ kind: "failed", detail: response.statusText })));
}

export const query = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;

export async function answerTo(path, options) {
  return JSON.parse(await (await send(path, options)).text().catch(offline));
}

export const get = (path, parameters = {}) => answerTo(query(path, parameters));

export function post(path, data = {}) {
  return answerTo(path, { method: "POST", body: JSON.stringify(data), headers: { "Content-Type": "application/json" } });
}

/** A copy in memory of a chosen file. Given the file itself, `fetch` reports a failure to read it as a lost server. */
export async function readFile(file, largest) {
  if (file.size > largest) throw problem({ kind: "largeFile", values: { megabytes: largest >> 20 } });
  const unreadable = () => Promise.reject(problem({ kind: "fileChanged", values: { name: file.name } }));
  return new File([await file.arrayBuffer().catch(unreadable)], file.name);
}

export function upload(path, file) {
  const body = new FormData();
  body.append("file", file);
  return answerTo(path, { method: "POST", body });
}

/**
 * Wrap `job` so that one call runs at a time, and of those that wait only the last runs.
 * A dragged slider or a held arrow key then never builds up a backlog.
 */
export function latestOnly(job) {
  let running = null;
  let waiting = null;
  async function drain() {
    try {
      while (waiting) {
        const values = waiting;
        waiting = null;
        await job(...values);
      }
    } finally {
      running = null;
    }
  }
  return (...values) => {
    waiting = values;
    return (running ??= drain());
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
