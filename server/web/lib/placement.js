// A `position`, `rotation` and `scale` applied to points: scaled, turned about X, Y and Z, and moved.
import { add, AXES, isVector, rotated, subtract } from "./vector.js";

const DEGREE = Math.PI / 180;

/** @type {(placement: Json) => {position: Vector, rotation: Vector, scale: Vector}} */
export function placementOf(placement) {
    const { position, rotation, scale } = placement ?? {};
    const sizes = typeof scale === "number" ? [scale, scale, scale] : scale;
    return {
        position: isVector(position) ? position : [0, 0, 0],
        rotation: isVector(rotation) ? rotation : [0, 0, 0],
        // A plane may be given no thickness.
        scale: isVector(sizes) ? sizes.map((size) => size || 1) : [1, 1, 1],
    };
}

/** @type {(placement: Json, point: Vector) => Vector} */
export function place(placement, point) {
    const { position, rotation, scale } = placementOf(placement);
    const turned = AXES.reduce(
        (moved, axis, at) => rotated(moved, axis, rotation[at] * DEGREE),
        /** @type {Vector} */ (point.map((value, at) => value * scale[at])),
    );
    return add(turned, position);
}

/** @type {(placement: Json, point: Vector) => Vector} the inverse of `place` */
export function unplace(placement, point) {
    const { position, rotation, scale } = placementOf(placement);
    return AXES.reduceRight(
        (moved, axis, at) => rotated(moved, axis, -rotation[at] * DEGREE),
        subtract(point, position),
    ).map((value, at) => value / scale[at]);
}

/** @type {(placement: Json) => Vector[]} of the unit cube; bit n of the index is axis n */
export const corners = (placement) =>
    Array.from({ length: 8 }, (_, index) =>
        place(
            placement,
            [0, 1, 2].map((axis) => ((index >> axis) & 1) - 0.5),
        ),
    );
