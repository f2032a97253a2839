/** The segments of the address after `#/`. */
export function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** @param {string[]} segments */
export const hrefOf = (...segments) => `#/${segments.map(encodeURIComponent).join("/")}`;
