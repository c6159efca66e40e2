// Updates the DOM in place to match a new rendering. An element that is in both stays the same
// object, and so keeps its focus, scroll position, selection, pending click and typed value.
//
// data-key identifies an element among its siblings. An element with data-static is never updated,
// and one with data-keep is never removed.

// Attributes that hold the state of the user's interaction.
const CLIENT_ATTRIBUTES = new Set(["open", "tabindex", "aria-busy", "aria-invalid", "aria-describedby"]);

// A control is never reused for another action, so these attributes are part of its identity.
function getIdentity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const names = ["id", "data-key", "action", "name", "href"];
  if (node.matches("button, option, [type=checkbox]")) names.push("value");
  return JSON.stringify([node.nodeName, ...names.map((name) => node.getAttribute(name))]);
}

function updateAttributes(current, next) {
  for (const name of new Set([...current.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (CLIENT_ATTRIBUTES.has(name) || value === current.getAttribute(name)) continue;
    if (value === null) current.removeAttribute(name);
    else current.setAttribute(name, value);
  }
}

function updateChildren(current, next) {
  const isKept = (node) => node.matches?.("[data-keep]");
  const unmatched = Map.groupBy([...current.childNodes].filter((node) => !isKept(node)), getIdentity);
  const pairs = [...next.childNodes].map((node) => [unmatched.get(getIdentity(node))?.shift(), node]);
  [...unmatched.values()].flat().forEach((node) => current.removeChild(node));
  let cursor = current.firstChild;
  for (const [existing, node] of pairs) {
    while (cursor && isKept(cursor)) cursor = cursor.nextSibling;
    if (!existing) {
      current.insertBefore(node, cursor);
    } else if (existing.nodeType !== Node.ELEMENT_NODE && existing !== cursor) {
      current.insertBefore(existing, cursor);
    } else {
      // Moving an element would reset it, so the nodes that it overtakes are moved later instead.
      const follows = cursor && (existing === cursor || cursor.compareDocumentPosition(existing) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (follows) cursor = existing.nextSibling;
      else current.insertBefore(existing, cursor);
    }
    if (existing) morph(existing, node);
  }
}

export function morph(current, next) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.nodeValue !== next.nodeValue) current.nodeValue = next.nodeValue;
  } else if (!current.hasAttribute("data-static")) {
    updateAttributes(current, next);
    updateChildren(current, next);
  }
}
