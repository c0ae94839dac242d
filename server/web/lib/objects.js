// The scene's tree of objects.
import { isObject, valueAt } from "./json.js";

/** @typedef {{object: Json, path: Path}} Node */

/** @type {(list: Json) => Json[]} */
export const listOf = (list) => (Array.isArray(list) ? list : []);

/**
 * Each object, before its children: the order in which the `id` channel numbers them, from 1.
 * @param {Json} objects
 * @param {Path} [path] of the list
 * @returns {Node[]}
 */
export function flatten(objects, path = ["objects"]) {
    return listOf(objects).flatMap((object, at) => [
        { object, path: [...path, at] },
        ...flatten(object?.children, [...path, at, "children"]),
    ]);
}

/**
 * The groups that an object is in, from the outermost, and then the object.
 * @param {Scene} scene
 * @param {Path} path
 * @returns {Node[]}
 */
export function lineage(scene, path) {
    return Array.from({ length: path.length / 2 }, (_, depth) => {
        const own = path.slice(0, 2 * depth + 2);
        return { object: valueAt(scene, own), path: own };
    });
}

/** @type {(object: Json) => string} "model", "terrain", "mesh", "group", or the name of a shape */
export function kindOf(object) {
    const given = isObject(object) ? object : {};
    const content = ["model", "terrain", "mesh"].find((name) => given[name]);
    return content ?? String(given.shape ?? (given.children ? "group" : "box")).toLowerCase();
}

/** @type {(object: Json) => boolean} */
export const hasCopies = (object) =>
    Boolean(object?.scatter) || listOf(object?.instances).length > 0;
