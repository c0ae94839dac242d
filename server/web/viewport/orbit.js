// Camera moves, as arithmetic on a view whose position and target are known.
import { clamp, rounded, roundedTo } from "../lib/numbers.js";
import { add, cross, dot, length, normalized, rotated, scaled, subtract } from "../lib/vector.js";

const POLE_GAP = 0.02; // radians kept from straight up or down, where the picture would flip
const DISTANCES = [1e-4, 1e7];

/**
 * @typedef {object} View
 * @property {Vector} position
 * @property {Vector} target
 * @property {Vector} up
 * @property {number} fov
 * @property {number} [height] of an orthographic camera
 * @property {Vector} [centre] the principal point, in shares of the picture's sides
 * @property {number} [pixelAspect] a pixel's width over its height
 */

/** @param {View} view */
export function axes({ position, target, up }) {
    const back = normalized(subtract(position, target));
    const side = [up, [0, 0, -1]]
        .map((hint) => cross(hint, back))
        .find((across) => length(across) > 1e-9) ?? [1, 0, 0];
    const right = normalized(side);
    return { back, right, above: cross(back, right) };
}

/**
 * Turns about the target as if the scene were dragged by (x, y) picture heights.
 * @type {(view: View, x: number, y: number) => View}
 */
export function orbit(view, x, y) {
    const { back, right } = axes(view);
    const up = normalized(view.up);
    const tilt = Math.acos(clamp(dot(back, up), -1, 1));
    const change = clamp(tilt - (y * Math.PI) / 2, POLE_GAP, Math.PI - POLE_GAP) - tilt;
    const offset = rotated(subtract(view.position, view.target), right, change);
    return { ...view, position: add(view.target, rotated(offset, up, (-x * Math.PI) / 2)) };
}

/**
 * Slides sideways, so that what lies at the target follows the drag.
 * @type {(view: View, x: number, y: number) => View}
 */
export function pan(view, x, y) {
    const { right, above } = axes(view);
    const distance = length(subtract(view.position, view.target));
    const seen = view.height ?? 2 * distance * Math.tan((view.fov * Math.PI) / 360);
    const shift = add(scaled(right, -x * seen), above, y * seen);
    return { ...view, position: add(view.position, shift), target: add(view.target, shift) };
}

/** @type {(view: View, magnification: number) => View} */
export function zoom(view, magnification) {
    /** @param {number} extent */
    const shrunk = (extent) => clamp(extent / magnification, DISTANCES[0], DISTANCES[1]);
    if (view.height !== undefined) {
        return { ...view, height: shrunk(view.height) };
    }
    const offset = subtract(view.position, view.target);
    return { ...view, position: add(view.target, normalized(offset), shrunk(length(offset))) };
}

/**
 * The view's place as a camera's fields, without digits that no pixel would show.
 * @param {Pick<View, "position" | "target" | "height">} view
 */
export function placement({ position, target, height }) {
    const step = Math.min(length(subtract(position, target)), height ?? Infinity) / 2000;
    return {
        position: position.map((value) => roundedTo(value, step)),
        target: target.map((value) => roundedTo(value, step)),
        ...(height === undefined ? {} : { height: rounded(height, 5) }),
    };
}
