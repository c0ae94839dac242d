// Between points in the world and places in the picture, which are in shares of its sides.
import { add, dot, normalized, subtract } from "../lib/vector.js";
import { axes } from "./orbit.js";

/** @import { View } from "./orbit.js" */
/** @typedef {{origin: Vector, direction: Vector}} Ray with a unit direction */

export class Lens {
    #view;
    #axes;
    /** The picture's width and height: in metres, or for a perspective view at 1 m. */
    #extent;
    #centre;

    /**
     * @param {View} view
     * @param {Size} size of the picture
     */
    constructor(view, { width, height }) {
        const seen = view.height ?? 2 * Math.tan((view.fov * Math.PI) / 360);
        this.#view = view;
        this.#axes = axes(view);
        this.#extent = [((seen * width) / height) * (view.pixelAspect ?? 1), seen];
        this.#centre = view.centre ?? [0.5, 0.5];
    }

    /** The direction towards the viewer. */
    get back() {
        return this.#axes.back;
    }

    /**
     * How many metres the picture's height spans at a point; negative behind the camera.
     * @param {Vector} point
     */
    heightAt(point) {
        const depth = dot(subtract(this.#view.position, point), this.#axes.back);
        return this.#extent[1] * (this.#view.height === undefined ? depth : Math.sign(depth));
    }

    /**
     * @param {Vector} point
     * @returns {Vector | undefined} nothing for a point behind the camera
     */
    project(point) {
        const offset = subtract(point, this.#view.position);
        const spread = this.heightAt(point) / this.#extent[1];
        const across = [dot(offset, this.#axes.right), -dot(offset, this.#axes.above)];
        return spread > 0
            ? across.map((metres, at) => this.#centre[at] + metres / spread / this.#extent[at])
            : undefined;
    }

    /**
     * @param {number} x
     * @param {number} y
     * @returns {Ray}
     */
    ray(x, y) {
        const { right, above, back } = this.#axes;
        const [across, down] = [x, y].map(
            (at, side) => (at - this.#centre[side]) * this.#extent[side],
        );
        /** @param {Vector} from */
        const shifted = (from) => add(add(from, right, across), above, -down);
        const { position, height } = this.#view;
        const ahead = subtract([0, 0, 0], back);
        return height === undefined
            ? { origin: position, direction: normalized(shifted(ahead)) }
            : { origin: shifted(position), direction: ahead };
    }
}
