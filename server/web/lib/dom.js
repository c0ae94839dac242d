// Builds elements. Strings only ever become text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== undefined && value !== false) {
            node.setAttribute(name, value === true ? "" : String(value));
        }
    }
    node.append(...children.filter((child) => child !== undefined && child !== false));
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function drawing(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} name one of style/icons.css */
export function icon(name) {
    return element("span", { class: `icon icon-${name}` });
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
    const node = element("button", { type: "button", ...attributes }, ...children);
    node.addEventListener("click", action);
    return node;
}

/**
 * @param {string} name of the icon
 * @param {string} label
 * @param {() => void} action
 */
export function iconButton(name, label, action) {
    const attributes = { "type": "button", "class": "quiet", "aria-label": label, "title": label };
    const node = element("button", attributes, icon(name));
    // The first click of a double click may bring the next entry's button under the pointer.
    node.addEventListener("click", ({ detail }) => detail > 1 || action());
    return node;
}

/**
 * An element of the page, which must be there.
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 * @returns {E}
 */
export function byId(id, kind) {
    const node = document.getElementById(id);
    if (!(node instanceof (kind ?? HTMLElement))) {
        throw new Error(`the page has no #${id} of the expected kind`);
    }
    return /** @type {E} */ (/** @type {Element} */ (node));
}

/**
 * A description, in which `backticks` mark code.
 * @param {string} text
 */
export function prose(text) {
    return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * Opens a dialog, and tells once it has closed whether the user went on rather than cancelled.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<boolean>}
 */
export function confirmed(dialog) {
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => {
        dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok"), {
            once: true,
        });
    });
}

/**
 * Fills a list with choices.
 * @param {string} id
 * @param {string[]} choices
 * @param {string} chosen
 */
export function offer(id, choices, chosen) {
    const list = byId(id, HTMLSelectElement);
    list.replaceChildren(...choices.map((value) => element("option", { value }, value)));
    list.value = chosen;
    return list;
}

/**
 * Leaves the same text alone, which spares a layout and keeps a screen reader from repeating it.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
    if (node.textContent !== text) {
        node.textContent = text;
    }
}
