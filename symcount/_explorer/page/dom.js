// Makes and finds elements. All text goes in as text, never as markup.

/** @typedef {Record<string, string | number | false | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}.`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes Those that are false or undefined are left out.
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Replaces what a container holds. If the focus was within it, the focus goes to the new element with the same
 * `data-key`, or failing that to the first button, or to the board.
 * @param {Element} container
 * @param {Node[]} children
 */
export function redraw(container, children) {
  const focused = document.activeElement;
  const hadFocus = container.contains(focused);
  container.replaceChildren(...children);
  if (!hadFocus) return;
  const buttons = [...container.querySelectorAll("button")];
  const twin = buttons.find((each) => each.dataset.key === focused?.getAttribute("data-key"));
  (twin ?? buttons[0] ?? find("board", SVGSVGElement)).focus({ preventScroll: true });
}

/**
 * Shows a message in the paragraph that stands next to its cause. No text clears it.
 * @param {string} id
 * @param {string} text
 * @param {"note" | "error"} kind
 */
export function say(id, text = "", kind = "note") {
  const paragraph = byId(id);
  paragraph.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  paragraph.classList.toggle("error", kind === "error");
  if (text && kind === "error") paragraph.scrollIntoView({ block: "nearest" });
}
