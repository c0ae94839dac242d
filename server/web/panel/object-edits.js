// Changes to the tree of objects. Each gives a new tree, and leaves the scene as it is.
import { valueAt, withValue, without } from "../lib/json.js";
import { rounded, roundedTo } from "../lib/numbers.js";
import { flatten, kindOf, lineage, listOf } from "../lib/objects.js";
import { placementOf, unplace } from "../lib/placement.js";
import { add, length, scaled, subtract } from "../lib/vector.js";
import { movableObject } from "../viewport/movables.js";

/** @import { Survey } from "../viewport/survey.js" */

const APPARENT_SIZE = 1 / 12; // a new object's size over its distance

/** @type {(view: Survey) => number} */
const sizeIn = ({ focusDistance }) => rounded(focusDistance * APPARENT_SIZE, 1);

/**
 * A shape, terrain or group that stands where the camera looks.
 * @param {string} kind
 * @param {Survey} view
 */
export function newObject(kind, view) {
    const size = sizeIn(view);
    /** @type {(height: number) => Vector} */
    const above = (height) =>
        add(view.focus, [0, height, 0]).map((value) => roundedTo(value, size / 50));
    if (kind === "group") {
        return { name: kind, position: above(0), children: [] };
    }
    if (kind === "terrain") {
        const scale = [8 * size, size, 8 * size];
        return {
            name: kind,
            terrain: {},
            position: above(size / 2),
            scale,
            material: { color: "#56702f" },
        };
    }
    const height = kind === "torus" ? size / 4 : size;
    const position = above(kind === "plane" ? size / 25 : height / 2);
    const scale = height === size ? size : [size, height, size];
    return {
        name: kind,
        shape: kind,
        position,
        scale,
        material: { color: kind === "plane" ? "#6b7a66" : "#c0603c" },
    };
}

/**
 * The model, standing where the camera looks. It keeps its size unless it would be a speck, or
 * would fill the view.
 * @param {Record<string, Json>} model
 * @param {{min: Vector, max: Vector}} bounds
 * @param {Survey} view
 */
export function placedModel(model, { min, max }, view) {
    const fit = sizeIn(view) / (length(subtract(max, min)) || 1);
    const scale = fit > 0.25 && fit < 4 ? 1 : rounded(2 * fit, 1);
    const foot = scaled(add(min, max), 0.5).with(1, min[1]);
    const position = add(view.focus, foot, -scale).map((value) =>
        roundedTo(value, sizeIn(view) / 50),
    );
    return { ...model, position, ...(scale !== 1 && { scale }) };
}

/**
 * The object and its children with names that the scene does not have yet.
 * @param {Json} object
 * @param {Set<Json>} taken which gains them
 * @returns {Json}
 */
function withFreeNames(object, taken) {
    let { name } = object;
    for (let number = 2; name !== undefined && taken.has(name); number++) {
        name = `${String(object.name).replace(/ \d+$/, "")} ${number}`;
    }
    taken.add(name);
    const children =
        object.children && listOf(object.children).map((child) => withFreeNames(child, taken));
    return { ...object, ...(name && { name }), ...(children && { children }) };
}

/** @type {(scene: Scene) => Set<Json>} */
const namesIn = (scene) => new Set(flatten(scene.objects).map(({ object }) => object?.name));

/**
 * Adds an object that is placed in the world: into the selected group, or else at the end.
 * @param {Scene} scene
 * @param {Path | undefined} selected
 * @param {Json} object
 */
export function inserted(scene, selected, object) {
    const intoGroup = selected?.[0] === "objects" && kindOf(valueAt(scene, selected)) === "group";
    const list = intoGroup ? [...selected, "children"] : ["objects"];
    const groups = intoGroup ? lineage(scene, selected).map((node) => node.object) : [];
    const local = groups.reduce((placed, group) => {
        const stretch = Math.max(...placementOf(group).scale.map(Math.abs));
        const sizes = [placed.scale ?? 1].flat().map((side) => rounded(side / stretch));
        return {
            ...placed,
            position: unplace(group, placed.position).map((value) =>
                roundedTo(value, sizes[0] / 1000),
            ),
            scale: sizes.length > 1 ? sizes : sizes[0],
        };
    }, object);
    const path = [...list, listOf(valueAt(scene, list)).length];
    return { objects: withValue(scene, path, withFreeNames(local, namesIn(scene))).objects, path };
}

/**
 * Puts a copy after an object, and a little to its side.
 * @param {Scene} scene
 * @param {Path} path
 * @param {Survey} view
 */
export function duplicated(scene, path, view) {
    const [list, at] = [path.slice(0, -1), Number(path.at(-1))];
    const size = sizeIn(view);
    const [, moved] = movableObject(scene, path)?.moved([size, 0, 0], size / 100) ?? [];
    const copy = withFreeNames(moved ?? valueAt(scene, path) ?? {}, namesIn(scene));
    const { objects } = withValue(scene, list, valueAt(scene, list).toSpliced(at + 1, 0, copy));
    return { objects, path: [...list, at + 1] };
}

/**
 * Points what is scattered on one of some terrains at another name, or at none.
 * @param {Scene} scene
 * @param {(name: Json) => boolean} isOld
 * @param {string} [name]
 * @returns {Json[]}
 */
function rescattered(scene, isOld, name) {
    return flatten(scene.objects)
        .filter(({ object }) => object?.scatter?.on !== undefined && isOld(object.scatter.on))
        .reduce((next, { path }) => withValue(next, [...path, "scatter", "on"], name), scene)
        .objects;
}

/** @type {(scene: Scene, path: Path) => Json[]} */
export function removed(scene, path) {
    const rest = withValue(scene, path, undefined);
    const [before, after] = [namesIn(scene), namesIn(rest)];
    return rescattered(rest, (name) => before.has(name) && !after.has(name));
}

/** @type {(scene: Scene, path: Path, name: string | undefined) => Json[]} */
export function renamed(scene, path, name) {
    const object = valueAt(scene, path);
    const next = withValue(scene, path, name ? { ...object, name } : without(object, ["name"]));
    return rescattered(next, (on) => Boolean(object.terrain) && on === object.name, name);
}
