// Requests to the preview's server. Every address is relative, and so carries the page's secret.

/** What the server found wrong, one line for each mistake. */
export class Problems extends Error {
  constructor(lines) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

export const GONE = "The preview has stopped. Run vfxrender preview again, and open its new address.";

/** Sends a GET, or with a body a POST. Gives the response, or throws Problems. */
export async function ask(name, body, signal) {
  const request = body && { method: "POST", body: JSON.stringify(body), signal };
  const response = await fetch(name, request).catch(() => Promise.reject(new Problems([GONE])));
  if (response.ok) return response;
  throw new Problems(response.status === 422 ? (await response.json()).problems : [`The server answered ${response.status}.`]);
}

export const askJson = async (...request) => (await ask(...request)).json();
