// The height of the ground, from the server's depth maps of it seen from above, so that the camera
// can be kept over it.
import { without } from "../lib/json.js";
import { hasCopies, kindOf, listOf } from "../lib/objects.js";
import { corners, placementOf } from "../lib/placement.js";
import { add, length, subtract } from "../lib/vector.js";

/** @import { Renders } from "../service/renders.js" */
/** @import { View } from "./orbit.js" */

const MAP_SIDE = 192;
const MOST_GROUNDS = 8; // each takes a render
const FLATNESS = 8; // times as wide as it is high
const CLEARANCE = { floor: 0.01, hills: 0.05 }; // of the camera's distance from its target
const SIGHT_LINE = [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]; // shares of the way to the target

/** @typedef {(x: number, z: number) => number} HeightMap */

/** @param {Json} object */
function boundsOf(object) {
    const points = corners(kindOf(object) === "plane" ? flattened(object) : object);
    const [min, max] = [Math.min, Math.max].map((pick) =>
        [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))),
    );
    return { min, max, size: subtract(max, min) };
}

/** @type {(plane: Json) => Json} */
function flattened(plane) {
    const [x, , z = x] = [plane.scale ?? 1].flat();
    return { ...plane, scale: [x, 1e-9, z] };
}

/**
 * Whether an object is one to stand on, at the scale of a view from that distance.
 * @param {Json} object
 * @param {number} distance
 */
export function isGround(object, distance) {
    const kind = kindOf(object);
    if (!["terrain", "plane", "box", "cylinder"].includes(kind) || !object || hasCopies(object)) {
        return false;
    }
    if (length(placementOf(object).scale) < distance / 2) {
        return false; // spares most objects the arithmetic below
    }
    const [x, y, z] = boundsOf(object).size;
    const width = Math.min(x, z);
    return width > distance / 2 && (kind === "terrain" || width > FLATNESS * y);
}

/**
 * @param {Renders} renders
 * @param {Json} object
 * @returns {Promise<HeightMap>} beyond the object's edge, it gives the lowest height
 */
async function measure(renders, object) {
    const { min, max, size } = boundsOf(object);
    const side = Math.max(size[0], size[2]);
    const [x, top, z] = [
        (min[0] + max[0]) / 2,
        max[1] + size[1] + side / 100,
        (min[2] + max[2]) / 2,
    ];
    const camera = { position: [x, top, z], target: [x, min[1], z], up: [0, 0, -1] };
    const { values } = await renders.grid(
        {
            output: { width: MAP_SIDE, height: MAP_SIDE },
            camera: { ...camera, projection: "orthographic", height: side },
            objects: [without(object, ["material"])],
        },
        "depth",
    );
    const deepest = values.reduce(
        (most, depth) => (depth < Infinity ? Math.max(most, depth) : most),
        -Infinity,
    );
    /** @type {(column: number, row: number) => number} */
    const depthAt = (column, row) =>
        column >= 0 && column < MAP_SIDE ? (values[row * MAP_SIDE + column] ?? Infinity) : Infinity;
    return (atX, atZ) => {
        const [column, row] = [atX - x, atZ - z].map((offset) =>
            Math.floor((offset / side + 0.5) * MAP_SIDE - 0.5),
        );
        const around = [0, 1, 2, 3].map((cell) => depthAt(column + (cell & 1), row + (cell >> 1)));
        return deepest > 0 ? top - Math.min(...around, deepest) : -Infinity;
    };
}

/**
 * The camera's height at which its line of sight touches the ground a share of the way along.
 * @type {(map: HeightMap, view: View, share: number) => number}
 */
function heightToSee(map, { position, target }, share) {
    const [x, , z] = add(position, subtract(target, position), share);
    return (map(x, z) - share * target[1]) / (1 - share);
}

export class Ground {
    #renders;
    /** @type {WeakMap<object, HeightMap>} */
    #maps = new WeakMap();

    /** @param {Renders} renders */
    constructor(renders) {
        this.#renders = renders;
    }

    /**
     * The grounds that `learn` has yet to measure.
     * @param {Scene} scene
     * @param {number} distance of the camera from its target
     */
    unknown(scene, distance) {
        return listOf(scene.objects)
            .filter((one) => isGround(one, distance))
            .slice(0, MOST_GROUNDS)
            .filter((one) => !this.#maps.has(one));
    }

    /**
     * To be called within a job of the lane.
     * @param {Json[]} grounds
     */
    async learn(grounds) {
        for (const object of grounds) {
            // One that cannot be drawn is in nobody's way.
            this.#maps.set(
                object,
                await measure(this.#renders, object).catch(() => () => -Infinity),
            );
        }
    }

    /**
     * The view `to`, lifted over each ground that the view `from` was above. Hills lift it until it
     * sees over them, as a camera that hugs a slope sees nothing else.
     * @param {Scene} scene
     * @param {View} from
     * @param {View} to
     * @returns {View}
     */
    keepAbove(scene, from, to) {
        const distance = length(subtract(to.position, to.target));
        let height = to.position[1];
        for (const object of listOf(scene.objects)) {
            const map = this.#maps.get(object);
            if (!map || from.position[1] <= heightToSee(map, from, 0)) {
                continue;
            }
            const hilly = kindOf(object) === "terrain";
            for (const share of hilly ? SIGHT_LINE : [0]) {
                // A camera that began with less room is not made to jump.
                const room = from.position[1] - heightToSee(map, from, share);
                const clearance = (hilly ? CLEARANCE.hills : CLEARANCE.floor) * distance;
                height = Math.max(height, heightToSee(map, to, share) + Math.min(clearance, room));
            }
        }
        return { ...to, position: to.position.with(1, height) };
    }
}
