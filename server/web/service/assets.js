// The user's files on the server. It knows them by their hashes, and the page by their names.
import { setShared, shared } from "../state/preferences.js";

/** @import { Connection } from "./connection.js" */

const REMEMBERED = 500;
const ID = /sha256:[0-9a-f]{64}/g;

/** @type {(value: Json) => boolean} */
export const isAssetId = (value) => typeof value === "string" && value.match(ID)?.[0] === value;

/** @type {(text: string) => string[]} each asset that a scene's text names, once */
export const assetsIn = (text) => [...new Set(text.match(ID))];

/** @type {(path: string) => string} */
export const baseName = (path) => path.replace(/.*[/\\]/, "");

export class Assets {
    #connection;
    /** @type {Map<string, string>} */
    #names = new Map(Object.entries(shared("names", {})));

    /** @param {Connection} connection */
    constructor(connection) {
        this.#connection = connection;
    }

    /** @param {string} id */
    nameOf(id) {
        return this.#names.get(id);
    }

    /**
     * The text with names in place of the ids that this browser has uploaded.
     * @param {string} text
     */
    withNames(text) {
        return text.replace(ID, (id) => this.nameOf(id) ?? `${id.slice(0, 15)}…`);
    }

    /**
     * @param {Blob} file
     * @param {string} path
     * @param {(sent: number) => void} [onProgress] in bytes
     */
    async upload(file, path, onProgress) {
        const name = baseName(path);
        if (file.size === 0) {
            throw new Error(`${name} is empty.`);
        }
        const asset = await this.#connection
            .upload(file, onProgress)
            .catch((error) => Promise.reject(new Error(`${name}: ${error.message}`)));
        this.#names.set(asset.id, name);
        const all = Object.entries({ ...shared("names", {}), [asset.id]: name });
        setShared("names", Object.fromEntries(all.slice(-REMEMBERED)));
        return asset;
    }

    /** @param {string} id */
    async fetch(id) {
        return new Blob([(await this.#connection.request(`v1/assets/${id}`)).content]);
    }

    /** @param {string} id */
    async remove(id) {
        await this.#connection.request(`v1/assets/${id}`, undefined, "DELETE");
    }
}
