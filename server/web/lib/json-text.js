// Places in the text of valid JSON.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:"{}[\]]+/g;

/** @typedef {{path: Path, from: number, to: number}} Place */

/**
 * Each value in order. A place runs from the value's key, if it has one, to the end of its first
 * token. The path is good until the next one is asked for.
 * @param {string} text
 * @returns {Generator<Place>}
 */
function* places(text) {
    /** @type {(string | number)[]} */
    const path = [];
    let keyStart = -1;
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
        const last = path.at(-1);
        if (token === "}" || token === "]") {
            path.pop();
        } else if (typeof last === "string" && keyStart < 0) {
            path[path.length - 1] = JSON.parse(token);
            keyStart = index;
        } else {
            if (typeof last === "number") {
                path[path.length - 1] = last + 1;
            }
            yield { path, from: keyStart < 0 ? index : keyStart, to: index + token.length };
            keyStart = -1;
            if (token === "{" || token === "[") {
                path.push(token === "{" ? "" : -1);
            }
        }
    }
}

/**
 * Where the value at `keys` stands or, if it is absent, the nearest one that encloses it.
 * @param {string} text
 * @param {string[]} keys
 */
export function locate(text, keys) {
    let found = { from: 0, to: 0 };
    for (const { path, from, to } of places(text)) {
        if (path.every((key, depth) => String(key) === keys[depth])) {
            found = { from, to };
        }
    }
    return found;
}

/**
 * JSON.parse, except that it throws where that would silently drop a repeated key or turn a number
 * into infinity.
 * @param {string} text
 * @returns {Json}
 */
export function parseExactly(text) {
    let kept = 0;
    const root = JSON.parse(text, (_key, value) => {
        if (value === Infinity || value === -Infinity) {
            throw new SyntaxError("a number is too large");
        }
        kept++;
        return value;
    });
    for (const found = places(text); !found.next().done;) {
        kept--;
    }
    if (kept !== 0) {
        throw new SyntaxError("a key is repeated");
    }
    return root;
}
