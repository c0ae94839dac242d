// Vectors of three numbers.

/** @type {Vector[]} */
export const AXES = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
];

/** @type {(a: Vector, b: Vector, factor?: number) => Vector} a + b × factor */
export const add = (a, b, factor = 1) => a.map((value, axis) => value + b[axis] * factor);

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => a.map((value) => value * factor);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Vector) => Vector} */
export const normalized = (a) => scaled(a, 1 / length(a));

/** @type {(a: Vector, unitAxis: Vector, radians: number) => Vector} */
export const rotated = (a, unitAxis, radians) =>
    add(
        add(scaled(a, Math.cos(radians)), cross(unitAxis, a), Math.sin(radians)),
        unitAxis,
        dot(unitAxis, a) * (1 - Math.cos(radians)),
    );

/** @type {(value: Json) => value is Vector} */
export const isVector = (value) =>
    Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
