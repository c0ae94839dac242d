// What is drawn over the picture for editing: markers, the selection's outline, and its handles.
import { byId, drawing } from "../lib/dom.js";
import { corners, place } from "../lib/placement.js";
import { add, AXES, scaled } from "../lib/vector.js";

/** @import { Lens } from "./lens.js" */
/** @import { Movable } from "./movables.js" */

const HANDLE_PIXELS = 64;
const SHORTEST_HANDLE = 14; // pixels; an axis that points at the viewer cannot be dragged along
const CIRCLE_STEPS = 48;
const CROWDED_OUTLINE = 0.04; // the share of the picture past which it would hide what is edited
const OUTLINE = 0xff40c8ff; // ABGR

/**
 * Something on the picture that takes the pointer.
 * @typedef {{movable: Movable, from: Vector, to: Vector, axis?: Vector}} Handle in pixels
 */

/** @type {(volume: Json) => Vector[][]} lines in the world */
function wireframe(volume) {
    if (volume.shape === "sphere") {
        return AXES.map((_, axis) =>
            Array.from({ length: CIRCLE_STEPS + 1 }, (_, step) => {
                const angle = (2 * Math.PI * step) / CIRCLE_STEPS;
                return place(
                    volume,
                    [Math.cos(angle) / 2, Math.sin(angle) / 2].toSpliced(axis, 0, 0),
                );
            }),
        );
    }
    const points = corners(volume);
    return points.flatMap((point, index) =>
        [1, 2, 4].filter((bit) => index & bit).map((bit) => [point, points[index - bit]]),
    );
}

/** @type {(handle: Handle, point: Vector) => number} */
function gap({ from, to }, [x, y]) {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const along = ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy) || 0;
    const share = Math.min(Math.max(along, 0), 1);
    return Math.hypot(from[0] + share * dx - x, from[1] + share * dy - y);
}

export class Overlay {
    #svg = byId("overlay", SVGSVGElement);
    #outline = byId("outline", HTMLCanvasElement);
    /** @type {Handle[]} */
    #handles = [];
    /** @type {Size} */
    #size = { width: 0, height: 0 };

    /** @param {() => void} onResize */
    constructor(onResize) {
        new ResizeObserver(([{ contentRect }]) => {
            this.#size = contentRect;
            onResize();
        }).observe(byId("frame"));
    }

    /**
     * @param {Lens | undefined} lens
     * @param {Movable[]} marked
     * @param {Movable} [selected]
     */
    draw(lens, marked, selected) {
        const { width, height } = this.#size;
        /** @type {(point: Vector) => Vector | undefined} */
        const pixel = (point) =>
            lens?.project(point)?.map((share, at) => share * (at ? height : width));
        /** @type {SVGElement[]} */
        const shapes = [];
        this.#handles = [];
        for (const line of selected?.volume ? wireframe(selected.volume) : []) {
            const points = line.map(pixel).filter(Boolean).join(" ");
            shapes.push(drawing("polyline", { class: "wire", points }));
        }
        for (const movable of new Set([...marked, ...(selected ? [selected] : [])])) {
            const from = pixel(movable.anchor);
            if (!from || !lens) {
                continue;
            }
            const arm = (lens.heightAt(movable.anchor) * HANDLE_PIXELS) / height;
            for (const [at, axis] of movable === selected ? AXES.entries() : []) {
                const to = pixel(add(movable.anchor, axis, arm));
                if (to && Math.hypot(to[0] - from[0], to[1] - from[1]) > SHORTEST_HANDLE) {
                    // The inner half is left to the body, which it may cover.
                    this.#handles.push({ movable, from: scaled(add(from, to), 0.5), to, axis });
                    shapes.push(
                        drawing(
                            "g",
                            { class: `axis axis-${"xyz"[at]}` },
                            drawing("polyline", { points: `${from} ${to}` }),
                            drawing("circle", { cx: to[0], cy: to[1], r: 8 }),
                            drawing("text", { x: to[0], y: to[1] }, "XYZ"[at]),
                        ),
                    );
                }
            }
            this.#handles.push({ movable, from, to: from });
            const style = `marker ${movable.kind}${movable === selected ? " selected" : ""}`;
            shapes.push(drawing("circle", { class: style, cx: from[0], cy: from[1], r: 6 }));
        }
        if (shapes.length > 0 || this.#svg.firstChild) {
            this.#svg.replaceChildren(...shapes);
        }
    }

    /**
     * The handle within reach of a place. A marker goes before the axes that start at it.
     * @param {number} x in shares of the picture's sides
     * @param {number} y
     */
    handleAt(x, y) {
        const radius = matchMedia("(pointer: coarse)").matches ? 20 : 11;
        const point = [x * this.#size.width, y * this.#size.height];
        /** @type {(handle: Handle) => number} */
        const rank = (handle) => gap(handle, point) + (handle.axis ? radius : 0);
        return this.#handles
            .filter((handle) => gap(handle, point) <= radius)
            .sort((a, b) => rank(a) - rank(b))
            .at(0);
    }

    /**
     * Draws a line around some of the ids in a map, or with no arguments hides it.
     * @param {Grid} [ids]
     * @param {(id: number) => boolean} [isOwn]
     */
    outline(ids, isOwn) {
        this.#outline.hidden = !ids;
        if (!ids || !isOwn) {
            return;
        }
        const { width, height, values } = ids;
        const inside = new Uint8Array(values.length).map((_, at) => Number(isOwn(values[at])));
        const image = new ImageData(width, height);
        const pixels = new Uint32Array(image.data.buffer);
        for (let at = 0; at < pixels.length; at++) {
            const right = (at + 1) % width ? at + 1 : at;
            const below = at + width < pixels.length ? at + width : at;
            if (inside[at] !== inside[right] || inside[at] !== inside[below]) {
                pixels[at] = pixels[right] = pixels[below] = OUTLINE;
            }
        }
        const covered = pixels.reduce((count, pixel) => count + Number(pixel !== 0), 0);
        this.#outline.classList.toggle("faint", covered > CROWDED_OUTLINE * pixels.length);
        [this.#outline.width, this.#outline.height] = [width, height];
        this.#outline.getContext("2d")?.putImageData(image, 0, 0);
    }
}
