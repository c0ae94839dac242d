// Selects what is clicked in the picture, and moves it when it is dragged.
import { byId } from "../lib/dom.js";
import { add, cross, dot, scaled, subtract } from "../lib/vector.js";
import { samePath } from "../state/selection.js";
import { sameView } from "./camera.js";
import { Lens } from "./lens.js";
import { markedMovables, movableObject } from "./movables.js";
import { Overlay } from "./overlay.js";
import { entryDistance, ObjectMap } from "./picking.js";

/** @import { Studio } from "../main.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Ray } from "./lens.js" */
/** @import { Movable } from "./movables.js" */
/** @import { Preview } from "./preview.js" */

const LEVEL_VIEW = 0.08; // the sine of the least angle at which level ground can be pointed at
const FARTHEST_DRAG = 8; // times the distance at which the thing was taken hold of

export class Selecting {
    #studio;
    #preview;
    #overlay = new Overlay(() => this.#draw());
    /** @type {ObjectMap | undefined} */
    #lastMap;
    #moving = false;
    #outlined = { map: /** @type {ObjectMap | undefined} */ (undefined), path: "" };

    /**
     * @param {Studio} studio
     * @param {Preview} preview
     */
    constructor(studio, preview) {
        this.#studio = studio;
        this.#preview = preview;
        const draw = () => this.#draw();
        studio.draft.watchFrames(draw);
        studio.selection.watch(draw);
        studio.resolver.onResolved.push(draw);
        studio.camera.onKnown.push(draw);
        byId("surface").addEventListener("keydown", ({ key }) => {
            if (key === "Escape") {
                studio.selection.select();
            }
        });
    }

    /**
     * Selects what is at a place. Another click there goes on to what is within it or behind it.
     * @param {number} x in shares of the picture's sides
     * @param {number} y
     */
    async tap(x, y) {
        const { lane, selection, draft, camera } = this.#studio;
        const marker = this.#overlay.handleAt(x, y)?.movable;
        if (marker && marker.kind !== "object") {
            selection.select(marker.path);
            return;
        }
        const map = await lane.run(() => camera.of(draft.scene).then(() => this.#fetchMap()));
        const { paths, distance } = map.at(x, y);
        const ray = this.#lens?.ray(x, y);
        const volumes = markedMovables(this.#studio)
            .filter(({ volume }) => volume && ray && entryDistance(ray, volume) < distance)
            .map(({ path }) => path);
        const order =
            paths.length > 0 && map.isBackdrop(paths[0])
                ? [...volumes, ...paths]
                : [...paths, ...volumes];
        selection.select(order[order.findIndex((path) => samePath(selection.path, path)) + 1]);
    }

    /**
     * What a drag that starts at a place would move; nothing where it turns the camera.
     * @param {number} x
     * @param {number} y
     * @returns {Drag | undefined}
     */
    grab(x, y) {
        const handle = this.#overlay.handleAt(x, y);
        const movable = handle?.movable ?? this.#selected(markedMovables(this.#studio));
        const lens = movable && this.#lens;
        if (!movable || !lens) {
            return undefined;
        }
        const ray = lens.ray(x, y);
        const point = handle ? movable.anchor : this.#pointOn(movable, ray, x, y);
        if (!point) {
            return undefined;
        }
        const axis = handle?.axis;
        const slides = movable.kind === "object" && Math.abs(ray.direction[1]) > LEVEL_VIEW;
        const free = slides ? [0, 1, 0] : lens.back;
        const normal = axis ? cross(axis, cross(ray.direction, axis)) : free;
        /** @type {(ray: Ray) => number} */
        const hitDistance = ({ origin, direction }) =>
            dot(subtract(point, origin), normal) / dot(direction, normal);
        const start = add(ray.origin, ray.direction, hitDistance(ray));
        return (toX, toY) => {
            const to = lens.ray(toX, toY);
            if (hitDistance(to) > 0 && hitDistance(to) < FARTHEST_DRAG * hitDistance(ray)) {
                const shift = subtract(add(to.origin, to.direction, hitDistance(to)), start);
                const along = axis ? scaled(axis, dot(shift, axis)) : shift;
                this.#move(movable, along, lens.heightAt(point) / 1000);
            }
        };
    }

    rest() {
        if (this.#moving) {
            this.#moving = false;
            this.#studio.draft.settle();
        }
    }

    /**
     * @param {Movable} movable
     * @param {Vector} shift
     * @param {number} step
     */
    #move(movable, shift, step) {
        const { draft, selection, camera } = this.#studio;
        this.#moving = true;
        const edit = { live: true, subject: `move ${movable.path}` };
        // A camera that frames the scene by itself would follow the object about.
        if (movable.kind === "object" && camera.current && camera.current !== draft.scene.camera) {
            draft.set(["camera"], camera.current, edit);
        }
        draft.set(...movable.moved(shift, step), edit);
        if (!samePath(selection.path, movable.path)) {
            selection.select(movable.path);
        }
    }

    /**
     * Where a ray meets the body of a thing. What spans the picture is left for turning the camera.
     * @param {Movable} movable
     * @param {Ray} ray
     * @param {number} x
     * @param {number} y
     */
    #pointOn({ path, volume }, ray, x, y) {
        const hit = volume ? undefined : this.#map?.at(x, y);
        const isOwn = hit?.paths.some((one) => samePath(one, path)) && !this.#map?.isBackdrop(path);
        const distance = volume
            ? entryDistance(ray, volume)
            : hit && isOwn
              ? hit.distance
              : Infinity;
        return distance < Infinity ? add(ray.origin, ray.direction, distance) : undefined;
    }

    get #lens() {
        const { draft, camera, renders } = this.#studio;
        const size = renders.size(draft.scene);
        return size && camera.current && new Lens(camera.view(camera.current), size);
    }

    /** The last map, if it still holds. */
    get #map() {
        const [map, { scene }] = [this.#lastMap, this.#studio.draft];
        return map && sameView(map.scene, scene) && map.scene.time === scene.time ? map : undefined;
    }

    async #fetchMap() {
        const { renders, draft } = this.#studio;
        this.#lastMap =
            this.#map ?? (await ObjectMap.fetch(renders, draft.scene, this.#preview.fitted));
        return this.#lastMap;
    }

    /** @param {Movable[]} marked */
    #selected(marked) {
        const {
            selection: { path },
            draft,
        } = this.#studio;
        return path?.[0] === "objects"
            ? movableObject(draft.scene, path)
            : marked.find((movable) => samePath(path, movable.path));
    }

    #draw() {
        const {
            selection: { path },
            lane,
        } = this.#studio;
        const marked = markedMovables(this.#studio);
        const selected = this.#selected(marked);
        this.#overlay.draw(
            marked.length > 0 || selected ? this.#lens : undefined,
            marked,
            selected,
        );

        const ofObject = path?.[0] === "objects";
        const map = ofObject ? this.#map : undefined;
        if (map !== this.#outlined.map || String(path) !== this.#outlined.path) {
            this.#outlined = { map, path: String(path) };
            this.#overlay.outline(map?.ids, path && map?.within(path));
        }
        if (ofObject && !map) {
            // A scene that cannot be drawn has no outline, and the preview says why.
            lane.later("outline", () =>
                this.#fetchMap().then(
                    () => this.#draw(),
                    () => undefined,
                ),
            );
        }
    }
}
