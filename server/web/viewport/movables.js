// The things that can be moved in the picture: objects, lamps and fog volumes.
import { isObject, valueAt, withValue } from "../lib/json.js";
import { roundedTo } from "../lib/numbers.js";
import { hasCopies, lineage, listOf } from "../lib/objects.js";
import { place, placementOf, unplace } from "../lib/placement.js";
import { add, scaled, subtract } from "../lib/vector.js";
import { layerPath, layersOf } from "../state/selection.js";
import { succeed } from "../state/set-aside.js";

/** @import { Studio } from "../main.js" */

/**
 * @typedef {object} Movable
 * @property {Path} path as a selection
 * @property {"object" | "lamp" | "volume"} kind
 * @property {Vector} anchor its place in the world
 * @property {Json} [volume] the shape and placement of a fog volume
 * @property {(shift: Vector, step: number) => [Path, Json]} moved the edit that shifts it in the
 *     world from where it stands now, with digits down to `step`
 */

/** @type {(point: Json, shift: Vector, step: number) => Vector} an axis that stays keeps its digits */
const shifted = (point, shift, step) =>
    placementOf({ position: point }).position.map((value, axis) =>
        Math.abs(shift[axis]) < step / 2 ? value : roundedTo(value + shift[axis], step),
    );

/**
 * Every lamp and fog volume.
 * @param {Studio} studio
 * @returns {Movable[]}
 */
export function markedMovables({ draft: { scene }, resolver: { values } }) {
    /** @type {(kind: "lamp" | "volume", path: Path, where: Path, inForce: Json) => Movable} */
    const movable = (kind, path, where, inForce) => {
        const entry = valueAt(scene, where);
        const given = isObject(entry) ? entry : { preset: entry };
        const all = { ...inForce, ...given, shape: inForce.shape };
        const anchor = placementOf(all).position;
        return {
            path,
            kind,
            anchor,
            volume: kind === "volume" ? all : undefined,
            moved: (shift, step) => [
                where,
                succeed(entry, { ...given, position: shifted(anchor, shift, step) }),
            ],
        };
    };
    return [
        ...listOf(scene.lights).flatMap((_, at) =>
            values.lights?.[at]?.position
                ? [movable("lamp", ["lights", at], ["lights", at], values.lights[at])]
                : [],
        ),
        ...layersOf(scene).flatMap((_, at) =>
            values.fog?.[at]?.mode === "volume"
                ? [movable("volume", ["fog", at], layerPath(scene, at), values.fog[at])]
                : [],
        ),
    ];
}

/** @type {(object: Json) => Vector} within its group; of an object with copies, their middle */
function middleOf(object) {
    const { position } = placementOf(object);
    const copies = listOf(object.instances);
    if (object.scatter) {
        return placementOf({ position: object.scatter.center }).position;
    }
    const sum = copies.reduce((all, copy) => add(all, place(copy, position)), [0, 0, 0]);
    return copies.length > 0 ? scaled(sum, 1 / copies.length) : position;
}

/**
 * An object's own `position` is that of each copy within its place, so the places are moved.
 * @type {(object: Json, shift: Vector, step: number) => Json}
 */
function shiftedObject(object, shift, step) {
    /** @type {(placed: Json) => Json} */
    const move = (placed) => ({ ...placed, position: shifted(placed?.position, shift, step) });
    if (object.scatter) {
        return withValue(
            object,
            ["scatter", "center"],
            shifted(object.scatter.center, shift, step),
        );
    }
    return hasCopies(object) ? { ...object, instances: object.instances.map(move) } : move(object);
}

/**
 * @param {Scene} scene
 * @param {Path} path
 * @returns {Movable | undefined} nothing within a group that has copies, as it is in many places
 */
export function movableObject(scene, path) {
    const groups = lineage(scene, path).map(({ object }) => object);
    const object = groups.pop();
    if (!isObject(object) || groups.some(hasCopies)) {
        return undefined;
    }
    const middle = middleOf(object);
    const anchor = groups.reduceRight((point, group) => place(group, point), middle);
    const stretch = groups.reduce(
        (all, group) => all * Math.max(...placementOf(group).scale.map(Math.abs)),
        1,
    );
    return {
        path,
        kind: "object",
        anchor,
        moved(shift, step) {
            const local = groups.reduce(
                (point, group) => unplace(group, point),
                add(anchor, shift),
            );
            return [
                path,
                succeed(object, shiftedObject(object, subtract(local, middle), step / stretch)),
            ];
        },
    };
}
