// Reading, editing and printing JSON values.

const LINE_WIDTH = 50; // about what the editor shows

/**
 * @param {Json} value
 * @returns {value is Record<string, Json>}
 */
export function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {Json} root
 * @param {Path} path
 */
export function valueAt(root, path) {
    return path.reduce((value, key) => value?.[key], root);
}

/**
 * A copy of `root` with `value` at `path`, or without what is there when `value` is undefined.
 * @param {Json} root
 * @param {Path} path
 * @param {Json} value
 * @returns {Json}
 */
export function withValue(root, path, value) {
    if (path.length === 0) {
        return value;
    }
    const [key, ...rest] = path;
    const child = withValue(root?.[key], rest, value);
    if (typeof key === "number") {
        const items = Array.isArray(root) ? root : [];
        return items.toSpliced(key, 1, ...(child === undefined ? [] : [child]));
    }
    const members = isObject(root) ? root : {};
    return child === undefined ? without(members, [key]) : { ...members, [key]: child };
}

/**
 * @param {Record<string, Json>} object
 * @param {string[]} keys
 */
export function without(object, keys) {
    return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/**
 * The keys of an RFC 6901 pointer, which may be in its fragment form.
 * @param {string} pointer
 */
export function pointerKeys(pointer) {
    return pointer
        .split("/")
        .slice(1)
        .map((key) => key.replace(/~1/g, "/").replace(/~0/g, "~"));
}

/**
 * @param {Json} value
 * @param {number} room
 * @returns {string | undefined} the value on one line, if it fits
 */
function oneLine(value, room) {
    if (typeof value !== "object" || value === null) {
        return JSON.stringify(value);
    }
    const list = Array.isArray(value);
    let line = "";
    for (const key of list ? value.keys() : Object.keys(value)) {
        const item = oneLine(value[key], room - line.length - 2);
        line += `${line && ", "}${list ? "" : `${JSON.stringify(key)}: `}${item}`;
        if (item === undefined || line.length + 2 > room) {
            return undefined;
        }
    }
    return list ? `[${line}]` : `{${line}}`;
}

/**
 * JSON as people write it: short values and lists of numbers stay on one line.
 * @param {Json} value
 * @param {string} [indent]
 * @param {string} [label] what stands before the value on its first line
 * @returns {string}
 */
export function pretty(value, indent = "", label = "") {
    const list = Array.isArray(value);
    const numbers = list && value.every((item) => typeof item === "number");
    const start = indent + label;
    const line = oneLine(value, numbers ? Infinity : LINE_WIDTH - start.length);
    if (line !== undefined) {
        return start + line;
    }
    const rows = Object.entries(value).map(([key, item]) =>
        pretty(item, `${indent}  `, list ? "" : `${JSON.stringify(key)}: `),
    );
    return `${start}${list ? "[" : "{"}\n${rows.join(",\n")}\n${indent}${list ? "]" : "}"}`;
}
