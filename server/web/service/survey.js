// Measures what the camera sees, so that new lights, layers and objects start where they show.
import { without } from "../lib/json.js";
import { add, isVector, length, subtract } from "../lib/vector.js";
import { Lens } from "../viewport/lens.js";

/** @import { Studio } from "../main.js" */

const USUAL_DISTANCE = 20;
const GRID = { width: 64, height: 64 };
const MOST_SAMPLES = 4096;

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
    const samples = [];
    for (let at = 0; at < values.length; at += Math.ceil(values.length / MOST_SAMPLES)) {
        if (Number.isFinite(values[at])) {
            const [x, y] = [((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height];
            const { origin, direction } = lens.ray(x, y);
            const clear = fog?.values[at] ?? 1;
            const score = (clear + 0.01) * Math.exp(-20 * ((x - 0.5) ** 2 + (y - 0.6) ** 2));
            samples.push({
                far: values[at],
                point: add(origin, direction, values[at]),
                clear,
                score,
            });
        }
    }
    if (samples.length === 0) {
        return guess({ camera });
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
