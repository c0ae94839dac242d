// What the browser keeps between visits. A tab has its own values, and a new tab starts from the
// last that were set in any.

const PREFIX = "brume.";

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function preference(name, fallback) {
    try {
        const text = sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name);
        return JSON.parse(text ?? "null") ?? fallback;
    } catch {
        return fallback; // the browser forbids storage
    }
}

/**
 * @param {string} name
 * @param {Json} value
 * @param {{shared?: boolean}} [options] shared: new tabs and later visits get it too
 * @returns {boolean} false if the browser forbids storage, or has no room
 */
export function setPreference(name, value, { shared = true } = {}) {
    try {
        const text = JSON.stringify(value);
        sessionStorage.setItem(PREFIX + name, text);
        if (shared) {
            localStorage.setItem(PREFIX + name, text);
        }
        return true;
    } catch {
        return false;
    }
}
