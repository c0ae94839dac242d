// The server's time for each stage of the picture in view.
import { byId, element, setText } from "../lib/dom.js";
import { part, Parts } from "../lib/parts.js";

/** @import { Maker } from "../lib/parts.js" */
/** @import { Shown } from "../viewport/preview.js" */

const METRIC = /([\w-]+);[^,]*?dur=([\d.]+)/g;

/** @type {(value: number) => string} */
const milliseconds = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

const list = new Parts(byId("timings"));

/** @type {Maker<{name: string, duration: number, whole: number}>} */
function stageRow(stage) {
    const [value, bar] = [element("dd"), element("span", { class: "timing-bar" })];
    return {
        element: element("div", {}, element("dt", {}, stage().name), value, element("dd", {}, bar)),
        update() {
            const { duration, whole } = stage();
            setText(value, milliseconds(duration));
            bar.style.scale = `${Math.min(duration / whole, 1)} 1`;
        },
    };
}

/** @param {Shown} shown */
export function showTimings({ headers, milliseconds: whole, reduced }) {
    const stages = [...(headers.get("Server-Timing") ?? "").matchAll(METRIC)]
        .map(([, name, duration]) => ({ name, duration: Number(duration) }))
        .filter(({ name }) => name !== "total");
    const rest = whole - stages.reduce((sum, { duration }) => sum + duration, 0);
    const rows = [...stages, { name: "outside the server", duration: Math.max(rest, 0) }];
    const { width, height } = byId("picture", HTMLCanvasElement);
    byId("frame-facts").textContent =
        `${width} × ${height}${reduced ? " reduced" : ""} · ${milliseconds(whole)}`;
    list.show(rows.map((row) => part(row.name, stageRow, { ...row, whole })));
}
