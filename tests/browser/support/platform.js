// A stand-in for a learning platform. As Canvas does, it sends a request for an uploaded file to
// another address, drops the query, adds keys of its own, and serves nothing there without them.
const VERIFIED = "?download=1&inline=1&sf_verifier=token";

/** Returns the address that the platform gives for the file. */
export function upload(host, name, body) {
  host.add("Moved", { location: `stored-${name}${VERIFIED}` }, name, () => 302);
  host.add(body, {}, `stored-${name}`, (url) => (url.searchParams.has("sf_verifier") ? 200 : 401));
  return host.base + name;
}
