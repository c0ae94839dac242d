// What new fog starts at: thick enough to show in the scene at hand, and thin enough to see through.
import { rounded, roundedTo } from "../lib/numbers.js";

/** @import { Survey } from "../viewport/survey.js" */
/** @import { Members } from "./binding.js" */

export const VISIBLE_DEPTH = -Math.log(0.05); // the optical depth that defines visibility

/** @type {(value: number) => number} */
const tidy = (value) => rounded(value, 2);

/** @type {(view: Survey, height: number) => number} */
const level = ({ distance, floor }, height) => roundedTo(floor + height, distance / 200);

/** @type {(view: Survey) => number} */
export const usualVisibility = ({ distance }) => tidy(5 * distance);

/**
 * For each of Brume's own modes, by field. Those that the mode does not take are left out later.
 * @param {Survey} view
 * @param {string} mode
 * @returns {Members}
 */
export function modeSeeds(view, mode) {
    const { distance, focus, focusDistance } = view;
    const size = tidy(focusDistance / 4);
    /** @type {Record<string, number>} */
    const visibilities = { ground: tidy(2 * distance), volume: tidy(1.5 * size) };
    return {
        start: 0,
        end: tidy(3 * distance),
        visibility: visibilities[mode] ?? usualVisibility(view),
        base: level(view, 0),
        falloff: tidy(4 / distance),
        bottom: level(view, mode === "ramp" ? -distance / 20 : 0),
        top: level(view, distance / 10),
        position: focus.map((value, axis) =>
            roundedTo(value + (axis === 1 ? size / 4 : 0), size / 20),
        ),
        scale: size,
    };
}

/** @type {(view: Survey) => Members} a feature drifts by its own width in a few seconds */
export function noiseSeed({ distance }) {
    const scale = rounded(distance / 4, 1);
    return { scale, strength: 0.9, wind: [tidy(scale / 4), 0, tidy(scale / 10)] };
}

/**
 * For an engine's parameters, of all its modes.
 * @param {Survey} view
 * @param {string} engine
 * @returns {Members}
 */
export function engineSeeds(view, engine) {
    const { distance } = view;
    const [density, end, floor] = [tidy(0.7 / distance), tidy(2.5 * distance), level(view, 0)];
    const near = distance < 3 && { nearClipPlane: tidy(distance / 100) }; // its fog starts there
    const unity = { fogDensity: density, fogEndDistance: end, ...near };
    /** @type {Record<string, Members>} */
    const seeds = {
        three: { near: 0, far: end, density },
        babylon: { fogDensity: density, fogEnd: end },
        opengl: { density, end },
        unity,
        unity_urp: unity,
        unity_hdrp: {
            meanFreePath: Math.max(tidy(1 / density), 1),
            baseHeight: floor,
            maximumHeight: level(view, 3 * distance),
        },
        // Its density and falloff count in thousandths a centimetre, and in powers of two.
        unreal: {
            FogDensity: tidy(20 * density),
            FogHeightFalloff: tidy(20 / distance),
            FogHeight: rounded(100 * floor, 6),
        },
        godot: { fog_density: density, fog_depth_begin: 0, fog_depth_end: end },
        filament: { density, height: floor, heightFalloff: tidy(1 / distance) },
        bevy: { end, density, extinction: density, inscattering: density },
    };
    return seeds[engine] ?? {};
}
