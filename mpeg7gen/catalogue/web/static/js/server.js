// Asking the server, and the addresses of what it offers.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(url, signal) {
  const response = await fetch(url, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal("The catalogue does not answer.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) location.reload(); // shows the form for the token
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(error, response.status);
}

export async function ask(path, parameters, signal) {
  return (await request(address(`/api/${path}`, parameters), signal)).json();
}

// `changes` sets arguments; null takes one away.
export function address(path, parameters, changes = {}) {
  const query = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === "") query.delete(name);
    else query.set(name, value);
  }
  return String(query) ? `${path}?${query}` : path;
}

export const pageUrl = (key, parameters = {}) => address(`/programmes/${key}`, {}, parameters);
export const assetUrl = (key, name) => `/programmes/${key}/assets/${name.split("/").map(encodeURIComponent).join("/")}`;
