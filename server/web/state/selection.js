// The object, light or fog layer that the user is working on.
import { valueAt } from "../lib/json.js";

/** @import { Draft } from "./draft.js" */

/** @type {(scene: Scene) => Json[]} a lone layer counts as a list of one */
export const layersOf = ({ fog }) => (!fog || /^none$/i.test(fog) ? [] : [fog].flat());

/** @type {(scene: Scene, at: number) => Path} where that layer stands in the JSON */
export const layerPath = (scene, at) => (Array.isArray(scene.fog) ? ["fog", at] : ["fog"]);

/** @type {(a: Path | undefined, b: Path) => boolean} */
export const samePath = (a, b) => a?.join() === b.join();

export class Selection {
    /** Counts the selections made, so that a part can tell a new one from the one it has shown. */
    turn = 0;
    #draft;
    /** @type {Path | undefined} */
    #path;
    /** @type {(() => void)[]} */
    #listeners = [];

    /** @param {Draft} draft */
    constructor(draft) {
        this.#draft = draft;
    }

    /** Such as ["objects", 2, "children", 0] or ["fog", 1]; undefined once the entry is gone. */
    get path() {
        const { scene } = this.#draft;
        const entry = this.#path && valueAt({ ...scene, fog: layersOf(scene) }, this.#path);
        return entry ? this.#path : undefined;
    }

    /** @param {Path} [path] */
    select(path) {
        this.#path = path;
        this.turn++;
        this.#listeners.forEach((listener) => listener());
    }

    /** @param {() => void} listener called after each selection */
    watch(listener) {
        this.#listeners.push(listener);
    }
}
