// What lies under a place in the picture. Objects are told apart by the server's `id` channel.
import { without } from "../lib/json.js";
import { flatten, lineage } from "../lib/objects.js";
import { unplace } from "../lib/placement.js";
import { add, dot, subtract } from "../lib/vector.js";
import { samePath } from "../state/selection.js";

/** @import { Renders } from "../service/renders.js" */
/** @import { Ray } from "./lens.js" */

/** The objects and distances in one view of a scene. */
export class ObjectMap {
    #nodes;
    #distances;

    /**
     * @param {Scene} scene
     * @param {Grid} ids
     * @param {Grid} distances
     */
    constructor(scene, ids, distances) {
        this.scene = scene;
        this.ids = ids;
        this.#distances = distances;
        this.#nodes = flatten(scene.objects);
    }

    /**
     * @param {Renders} renders
     * @param {Scene} scene
     * @param {Scene} fitted the same at the preview's size
     */
    static async fetch(renders, scene, fitted) {
        const clear = without(fitted, ["fog"]);
        return new ObjectMap(
            scene,
            await renders.grid(clear, "id"),
            await renders.grid(clear, "distance"),
        );
    }

    /**
     * @param {number} x in shares of the picture's sides
     * @param {number} y
     */
    at(x, y) {
        const { width, height, values } = this.ids;
        const index = Math.floor(y * height) * width + Math.floor(x * width);
        const node = this.#nodes[values[index] - 1];
        const paths = node ? lineage(this.scene, node.path).map(({ path }) => path) : [];
        return { paths, distance: this.#distances.values[index] };
    }

    /**
     * Tells whether an id is that of an object, or of one of its children.
     * @param {Path} path
     * @returns {(id: number) => boolean}
     */
    within(path) {
        const at = this.#nodes.findIndex((node) => samePath(node.path, path));
        const count = at < 0 ? 0 : flatten([this.#nodes[at].object]).length;
        return (id) => id > at && id <= at + count;
    }

    /**
     * Whether an object runs from one side of the picture to the other, as the ground does.
     * @param {Path} path
     */
    isBackdrop(path) {
        const { width, height, values } = this.ids;
        const isOwn = this.within(path);
        const rows = Array.from({ length: height }, (_, row) => row * width);
        return [0, width - 1].every((column) => rows.some((row) => isOwn(values[row + column])));
    }
}

/**
 * How far along a ray it enters a fog volume; Infinity if it misses, or starts inside.
 * @param {Ray} ray
 * @param {Json} volume
 */
export function entryDistance({ origin, direction }, volume) {
    const start = unplace(volume, origin);
    const step = subtract(unplace(volume, add(origin, direction)), start);
    let [enter, leave] = [-Infinity, Infinity];
    if (volume.shape === "sphere") {
        const middle = -dot(start, step) / dot(step, step);
        const half = Math.sqrt(middle ** 2 - (dot(start, start) - 0.25) / dot(step, step));
        [enter, leave] = [middle - half, middle + half];
    } else {
        for (const axis of [0, 1, 2]) {
            const faces = [-0.5, 0.5].map((face) => (face - start[axis]) / step[axis]);
            enter = Math.max(enter, Math.min(...faces));
            leave = Math.min(leave, Math.max(...faces));
        }
    }
    return enter > 0 && enter <= leave ? enter : Infinity;
}
