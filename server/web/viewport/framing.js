// Backs the camera off until the whole scene is in view, or as far as the fog lets it show.
import { metres, rounded } from "../lib/numbers.js";
import { kindOf, listOf } from "../lib/objects.js";
import { corners } from "../lib/placement.js";
import { add, dot, length, scaled, subtract } from "../lib/vector.js";
import { succeed } from "../state/set-aside.js";
import { isGround } from "./ground.js";
import { axes, placement } from "./orbit.js";

/** @import { Studio } from "../main.js" */
/** @import { View } from "./orbit.js" */

const GRID = { width: 48, height: 48 };
const CLEAR_ENOUGH = 0.3; // mean transmittance of the surfaces in view
const MARGIN = 1.1;
const STEP = 0.8; // by which the distance shrinks
const MOST_STEPS = 20;

/**
 * The mean transmittance of the surfaces in view; 0 if there are none.
 * @param {Studio} studio
 * @param {Scene} scene
 */
async function clarity({ renders }, scene) {
    const small = renders.within(scene, GRID);
    const depths = (await renders.grid(small, "depth")).values;
    const seen = (await renders.grid(small, "transmittance")).values.filter(
        (_, at) => depths[at] < Infinity,
    );
    return seen.reduce((sum, value) => sum + value / seen.length, 0);
}

/**
 * The scene without its floor, which may reach to the horizon and is always clear underfoot.
 * @param {Scene} scene
 * @param {number} distance
 * @returns {Scene}
 */
function subjectOf(scene, distance) {
    const objects = listOf(scene.objects).filter(
        (object) => kindOf(object) === "terrain" || !isGround(object, distance),
    );
    return objects.length > 0 ? { ...scene, objects } : scene;
}

/**
 * The distance, and for an orthographic view the height, at which a box around the target fits.
 * @param {View} view
 * @param {Vector} half of the box's sides
 * @param {Size} size of the picture
 */
function fit(view, half, { width, height }) {
    const { right, above, back } = axes(view);
    const slope = view.height === undefined ? Math.tan((view.fov * Math.PI) / 360) : Infinity;
    const points = corners({ scale: half.map((side) => 2 * side + length(half) / 1000) });
    /** @type {(point: Vector) => number} how much of the picture's height it takes to show */
    const halfHeight = (point) =>
        Math.max(Math.abs(dot(point, above)), (Math.abs(dot(point, right)) * height) / width);
    return {
        distance:
            MARGIN *
            Math.max(...points.map((point) => dot(point, back) + halfHeight(point) / slope)),
        height: MARGIN * 2 * Math.max(...points.map(halfHeight)),
    };
}

/**
 * @param {Studio} studio
 * @param {Scene} scene
 * @returns {Promise<{camera: Json, note?: string}>}
 */
async function framed(studio, scene) {
    const { camera: cameras, ground, renders } = studio;
    const camera = await cameras.of(scene);
    const view = cameras.view(camera);
    const now = length(subtract(view.position, view.target));
    const subject = subjectOf(scene, now);
    const { bounds } = await renders.report(subject);
    if (!bounds) {
        return { camera, note: "There is nothing to frame." };
    }
    await ground.learn(ground.unknown(scene, now));
    const target = scaled(add(bounds.min, bounds.max), 0.5);
    const whole = fit(view, subtract(bounds.max, target), renders.size(scene) ?? GRID);
    const wanted = Math.min(CLEAR_ENOUGH, 0.8 * (await clarity(studio, { ...subject, camera })));

    for (let step = 0; step < MOST_STEPS; step++) {
        const distance = whole.distance * STEP ** step;
        /** @type {View} */
        const next = {
            ...view,
            target,
            position: add(target, axes(view).back, distance),
            height: view.height && whole.height,
        };
        const moved = succeed(camera, {
            ...camera,
            ...placement(ground.keepAbove(scene, view, next)),
        });
        if ((await clarity(studio, { ...subject, camera: moved })) >= wanted) {
            const note = `The camera stopped at ${metres(rounded(distance, 2))}, as the fog hides the scene from farther away.`;
            return { camera: moved, note: step > 0 ? note : undefined };
        }
    }
    return { camera, note: "The fog hides the scene's middle from any distance." };
}

/** @param {Studio} studio */
export async function frameScene(studio) {
    const { draft, lane, notices } = studio;
    const { camera, note } = await lane.run(() => framed(studio, draft.scene));
    draft.set(["camera"], camera);
    if (note) {
        notices.say(note);
    }
}
