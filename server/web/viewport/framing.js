// Backs the camera off until the whole scene is in view, or as far as the fog lets it show.
import { metres, rounded } from "../lib/numbers.js";
import { flatten, kindOf, listOf } from "../lib/objects.js";
import { add, length, scaled, subtract } from "../lib/vector.js";
import { succeed } from "../state/set-aside.js";
import { isGround } from "./ground.js";
import { axes, placement } from "./orbit.js";

/** @import { Studio } from "../main.js" */
/** @import { View } from "./orbit.js" */

const GRID = { width: 48, height: 48 };
const CLEAR_ENOUGH = 0.3; // mean transmittance of the surfaces in view
const STEP = 0.7; // by which the distance shrinks
const MOST_STEPS = 12;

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
 * The bounds of what stands on the floor, which itself may reach to the horizon.
 * @param {Studio} studio
 * @param {Scene} scene
 * @param {number} distance
 */
async function subjectBounds({ renders }, scene, distance) {
    const objects = listOf(scene.objects).filter(
        (object) => kindOf(object) === "terrain" || !isGround(object, distance),
    );
    const shown = flatten(objects).length > 0 ? objects : scene.objects;
    return (await renders.report({ objects: shown, time: scene.time })).bounds;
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
    const bounds = await subjectBounds(studio, scene, now);
    if (!bounds) {
        return { camera, note: "There is nothing to frame." };
    }
    await ground.learn(ground.unknown(scene, now));
    const target = scaled(add(bounds.min, bounds.max), 0.5);
    const radius = length(subtract(bounds.max, target)) || 1;
    const { width = 1, height = 1 } = renders.size(scene) ?? {};
    const narrow = Math.min(width / height, 1);
    const halfAngle = Math.atan(Math.tan((view.fov * Math.PI) / 360) * narrow);
    const whole = view.height === undefined ? radius / Math.sin(halfAngle) : 1.1 * radius;
    const wanted = Math.min(CLEAR_ENOUGH, 0.8 * (await clarity(studio, scene)));

    for (let step = 0; step < MOST_STEPS; step++) {
        const distance = whole * STEP ** step;
        /** @type {View} */
        const next = {
            ...view,
            target,
            position: add(target, axes(view).back, distance),
            height: view.height && (2 * radius) / narrow,
        };
        const moved = succeed(camera, {
            ...camera,
            ...placement(ground.keepAbove(scene, view, next)),
        });
        if ((await clarity(studio, { ...scene, camera: moved })) >= wanted) {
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
