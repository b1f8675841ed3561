/**
 * Adds an entry to the site's log. The request is synchronous, so that the entry is there
 * before the page goes on. It is a GET, so that recording is never itself a write.
 * @param {unknown} entry text as it is, anything else as JSON
 */
// biome-ignore lint/correctness/noUnusedVariables: the pages call it
function record(entry) {
  const text = typeof entry === "string" ? entry : JSON.stringify(entry);
  const request = new XMLHttpRequest();
  request.open("GET", `${location.origin}/_record?entry=${encodeURIComponent(text)}`, false);
  request.send();
}
