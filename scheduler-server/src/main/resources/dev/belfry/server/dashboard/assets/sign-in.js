// The browser's zone is the default for display.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const input of document.querySelectorAll("input[data-browser-zone]")) {
  input.value = zone;
}
for (const link of document.querySelectorAll("a[data-browser-zone]")) {
  link.search += `&zone=${encodeURIComponent(zone)}`;
}
