// Measures what the camera sees, so that new lights, layers and objects start where they show.
import { without } from "../lib/json.js";
import { add, isVector, length, subtract } from "../lib/vector.js";
import { Lens } from "./lens.js";

/** @import { Studio } from "../main.js" */

const USUAL_DISTANCE = 20;
const GRID = { width: 64, height: 64 };
const PLACES = 33; // that are tried, along each side of the picture

/**
 * @typedef {object} Survey
 * @property {number} distance of the things in view
 * @property {Vector} focus a point on a surface near the picture's middle, that the fog lets show
 * @property {number} focusDistance
 * @property {Vector} back the direction from there to the camera
 * @property {number} transmittance between the camera and `focus`
 * @property {number} floor the height of the low ground in view
 */

/**
 * How far the camera stands from its target: a measure of the scene's size.
 * @param {Scene} scene
 */
export function viewingDistance({ camera }) {
    const known = isVector(camera?.position) && isVector(camera?.target);
    return (known && length(subtract(camera.position, camera.target))) || USUAL_DISTANCE;
}

/** @type {(values: number[], share: number) => number} */
const quantile = (values, share) =>
    values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** @type {(scene: Scene) => Survey} for a view of nothing, or a scene that cannot be drawn */
function guess(scene) {
    const distance = viewingDistance(scene);
    const focus = isVector(scene.camera?.target) ? scene.camera.target : [0, 0, 0];
    return {
        distance,
        focus,
        focusDistance: distance,
        back: [0, 0, 1],
        transmittance: 1,
        floor: focus[1],
    };
}

/** @typedef {{far: number, point: Vector, clear: number}} Sample */

/**
 * How good a place is for something new: clear of fog, near the middle, and on open, level ground.
 * @param {Sample} sample
 * @param {number} x in shares of the picture's sides
 * @param {number} y
 * @param {(x: number, y: number) => Sample | undefined} sampleAt
 */
function scoreOf({ far, point, clear }, x, y, sampleAt) {
    const isOpen = [-0.05, 0, 0.05].every((across) =>
        [-0.05, 0.05].every(
            (down) =>
                Math.abs((sampleAt(x + across, y + down)?.point[1] ?? Infinity) - point[1]) <
                far / 200,
        ),
    );
    return (isOpen ? 10 : 1) * (clear + 0.01) * Math.exp(-20 * ((x - 0.5) ** 2 + (y - 0.6) ** 2));
}

/**
 * @param {Studio} studio
 * @param {Scene} scene
 * @returns {Promise<Survey>}
 */
async function measure({ renders, camera: cameras }, scene) {
    const camera = await cameras.of(scene);
    const small = renders.within(scene, GRID);
    const { width, height, values } = await renders.grid(without(small, ["fog"]), "distance");
    const fog = await renders.grid(small, "transmittance").catch(() => undefined);
    const lens = new Lens(cameras.view(camera), { width, height });
    /** @type {(x: number, y: number) => Sample | undefined} */
    const sampleAt = (x, y) => {
        const [column, row] = [Math.floor(x * width), Math.floor(y * height)];
        const at = row * width + column;
        const { origin, direction } = lens.ray((column + 0.5) / width, (row + 0.5) / height);
        const far = values[at];
        return far < Infinity
            ? { far, point: add(origin, direction, far), clear: fog?.values[at] ?? 1 }
            : undefined;
    };
    const shares = Array.from({ length: PLACES }, (_, at) => 0.06 + (0.88 * at) / (PLACES - 1));
    const samples = shares.flatMap((y) =>
        shares.flatMap((x) => {
            const sample = sampleAt(x, y);
            return sample ? [{ ...sample, score: scoreOf(sample, x, y, sampleAt) }] : [];
        }),
    );
    if (samples.length === 0) {
        return guess(scene);
    }
    const best = samples.reduce((a, b) => (b.score > a.score ? b : a));
    const distances = samples.map(({ far }) => far);
    return {
        distance: quantile(distances, 0.7),
        focus: best.point,
        focusDistance: best.far,
        back: lens.back,
        transmittance: best.clear,
        floor: quantile(
            samples.map(({ point }) => point[1]),
            0.1,
        ),
    };
}

/**
 * @param {Studio} studio
 * @returns {Promise<Survey>} of the draft, which never fails
 */
export function survey(studio) {
    const { scene } = studio.draft;
    return studio.lane.run(() => measure(studio, scene)).catch(() => guess(scene));
}
