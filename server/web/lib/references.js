// References inside a JSON Schema or an OpenAPI document.
import { pointerKeys, valueAt } from "./json.js";

/**
 * What `schema` refers to, with its own members laid over that.
 * @param {Json} root
 * @param {Schema} schema
 * @returns {Schema}
 */
export function resolve(root, { $ref, ...own }) {
    return $ref ? { ...resolve(root, valueAt(root, pointerKeys($ref)) ?? {}), ...own } : own;
}
