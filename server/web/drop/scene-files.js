// Files that a scene names by path. The service opens no paths, so they become assets.
import { pretty } from "../lib/json.js";
import { readScene } from "../state/draft.js";

/**
 * The file that a string stands for. Files picked one by one come without their folders.
 * @param {string} key
 * @param {Json} value
 * @param {string[]} paths
 */
function fileFor(key, value, paths) {
    if (typeof value !== "string" || key === "name" || key === "entry") {
        return undefined;
    }
    const name = value.replace(/\\/g, "/").replace(/^\.\//, "");
    return (
        paths.find((path) => path === name) ??
        paths.find((path) => path.endsWith(`/${name}`) || name.endsWith(`/${path}`))
    );
}

/**
 * @param {Scene} scene
 * @param {string[]} paths
 * @returns {string[]} those that the scene names
 */
export function namedFiles(scene, paths) {
    /** @type {Set<string | undefined>} */
    const named = new Set();
    JSON.stringify(scene, (key, value) => {
        named.add(fileFor(key, value, paths));
        return value;
    });
    return paths.filter((path) => named.has(path));
}

/**
 * The scene's text with asset ids in place of the files' names.
 * @param {string} text
 * @param {Files} files
 * @param {(file: Blob, path: string) => Promise<string>} upload
 */
export async function attachFiles(text, files, upload) {
    const paths = namedFiles(readScene(text) ?? {}, [...files.keys()]);
    if (paths.length === 0) {
        return text;
    }
    /** @type {Map<string | undefined, string>} */
    const ids = new Map();
    for (const [path, file] of [...files].filter(([name]) => paths.includes(name))) {
        ids.set(path, await upload(file, path));
    }
    const scene = JSON.parse(text, (key, value) => ids.get(fileFor(key, value, paths)) ?? value);
    return `${pretty(scene)}\n`;
}
