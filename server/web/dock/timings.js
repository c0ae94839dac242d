// The server's time for each stage of the picture in view.
import { byId, element } from "../lib/dom.js";

/** @import { Shown } from "../viewport/preview.js" */

const METRIC = /([\w-]+);[^,]*?dur=([\d.]+)/g;

/** @type {(value: number) => string} */
const milliseconds = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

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
    byId("timings").replaceChildren(
        ...rows.map(({ name, duration }) => {
            const bar = element("span", { class: "timing-bar" });
            bar.style.width = `${Math.min(duration / whole, 1) * 100}%`;
            return element(
                "div",
                {},
                element("dt", {}, name),
                element("dd", {}, milliseconds(duration)),
                element("dd", {}, bar),
            );
        }),
    );
}
