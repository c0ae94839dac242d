// Reads orbit, pan, zoom, clicks and drags from mouse, touch and keyboard.
import { orbit, pan, zoom } from "./orbit.js";

/** @import { View } from "./orbit.js" */

const TAP_PIXELS = 4;
const WHEEL_REST_MS = 160;
const WHEEL_PIXELS = [1, 30, 400]; // for each deltaMode
const KEY_STEP = 0.04; // picture heights
const KEY_ZOOM = 1.1;

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
};

/**
 * Places are in shares of the picture's sides.
 * @typedef {(x: number, y: number) => void} Drag follows the pointer
 *
 * @typedef {object} Handlers
 * @property {(change: (view: View) => View) => void} move
 * @property {() => void} rest the gesture is over
 * @property {(x: number, y: number) => void} tap
 * @property {(x: number, y: number) => Drag | undefined} grab a drag that moves no camera
 */

/** @param {PointerEvent[]} pointers */
function spread(pointers) {
    const [first, second = first] = pointers;
    return {
        x: (first.clientX + second.clientX) / 2,
        y: (first.clientY + second.clientY) / 2,
        gap: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
    };
}

/**
 * @param {HTMLElement} surface
 * @param {Handlers} handlers
 */
function watchPointers(surface, { move, rest, tap, grab }) {
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    let dragged = false;
    /** @type {Drag | undefined} */
    let drag;
    /** @type {(event: PointerEvent) => [number, number]} */
    const placeOf = ({ clientX, clientY }) => {
        const { x, y, width, height } = surface.getBoundingClientRect();
        return [(clientX - x) / width, (clientY - y) / height];
    };
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener("pointerdown", (event) => {
        surface.setPointerCapture(event.pointerId);
        dragged = down.size > 0;
        drag =
            dragged || event.button !== 0 || event.shiftKey ? undefined : grab(...placeOf(event));
        down.set(event.pointerId, event);
    });
    surface.addEventListener("pointermove", (event) => {
        if (!down.has(event.pointerId)) {
            surface.classList.toggle("moving", Boolean(grab(...placeOf(event))));
            return;
        }
        const from = spread([...down.values()]);
        const to = spread([...new Map(down).set(event.pointerId, event).values()]);
        dragged ||= Math.hypot(to.x - from.x, to.y - from.y) > TAP_PIXELS;
        if (!dragged) {
            return;
        }
        down.set(event.pointerId, event);
        const [x, y] = [to.x - from.x, to.y - from.y].map((way) => way / surface.clientHeight);
        if (drag) {
            drag(...placeOf(event));
        } else if (from.gap > 0 && to.gap > 0) {
            move((view) => zoom(pan(view, x, y), to.gap / from.gap));
        } else {
            const turn = event.buttons === 1 && !event.shiftKey ? orbit : pan;
            move((view) => turn(view, x, y));
        }
    });
    /** @param {PointerEvent} event */
    const release = (event) => {
        if (!down.delete(event.pointerId) || down.size > 0) {
            return;
        }
        rest();
        if (!dragged && event.type === "pointerup" && event.button === 0) {
            tap(...placeOf(event));
        }
    };
    surface.addEventListener("pointerup", release);
    surface.addEventListener("pointercancel", release);
}

/**
 * @param {HTMLElement} surface
 * @param {Handlers} handlers
 */
function watchWheel(surface, { move, rest }) {
    let timer = 0;
    surface.addEventListener(
        "wheel",
        (event) => {
            event.preventDefault();
            // A pinch on a touch pad comes as small turns of the wheel with Control held.
            const pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (event.ctrlKey ? 8 : 1);
            move((view) => zoom(view, Math.exp(-pixels / 1000)));
            clearTimeout(timer);
            timer = setTimeout(rest, WHEEL_REST_MS);
        },
        { passive: false },
    );
}

/**
 * @param {HTMLElement} surface
 * @param {Handlers} handlers
 */
function watchKeys(surface, { move, rest }) {
    surface.addEventListener("keydown", (event) => {
        const arrow = ARROWS[event.key];
        const power = { "+": 1, "=": 1, "-": -1, "_": -1 }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || (!arrow && !power)) {
            return;
        }
        event.preventDefault();
        const turn = event.shiftKey ? pan : orbit;
        move((view) =>
            arrow
                ? turn(view, arrow[0] * KEY_STEP, arrow[1] * KEY_STEP)
                : zoom(view, KEY_ZOOM ** (power ?? 0)),
        );
    });
    surface.addEventListener("keyup", rest);
    surface.addEventListener("blur", rest);
}

/**
 * @param {HTMLElement} surface
 * @param {Handlers} handlers
 */
export function watchGestures(surface, handlers) {
    for (const watch of [watchPointers, watchWheel, watchKeys]) {
        watch(surface, handlers);
    }
}
