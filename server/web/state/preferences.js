// What the browser keeps between visits. A tab has its own values, and a new tab starts from the
// last that were set in any.

const PREFIX = "brume.";

/**
 * @param {"sessionStorage" | "localStorage"} storage
 * @param {string} name
 * @returns {Json}
 */
function read(storage, name) {
    try {
        return JSON.parse(window[storage].getItem(PREFIX + name) ?? "null");
    } catch {
        return null; // the browser forbids storage
    }
}

/**
 * @param {"sessionStorage" | "localStorage"} storage
 * @param {string} name
 * @param {Json} value
 * @returns {boolean} false if the browser forbids storage, or has no room
 */
function write(storage, name, value) {
    try {
        window[storage].setItem(PREFIX + name, JSON.stringify(value));
        return true;
    } catch {
        return false;
    }
}

/** @type {<T>(name: string, fallback: T) => T} the one value that all tabs have in common */
export const shared = (name, fallback) => read("localStorage", name) ?? fallback;

/** @type {(name: string, value: Json) => boolean} whether it was stored */
export const setShared = (name, value) => write("localStorage", name, value);

/** @type {<T>(name: string, fallback: T) => T} */
export const preference = (name, fallback) =>
    read("sessionStorage", name) ?? shared(name, fallback);

/**
 * @param {string} name
 * @param {Json} value
 * @param {{shared?: boolean}} [options] shared: new tabs and later visits get it too
 * @returns {boolean} whether it was stored
 */
export function setPreference(name, value, { shared: forAll = true } = {}) {
    return write("sessionStorage", name, value) && (!forAll || setShared(name, value));
}
