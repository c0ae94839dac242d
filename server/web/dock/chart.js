// A chart of transmittance, read off under the pointer.
import { drawing, element } from "../lib/dom.js";
import { clamp, metres, rounded, ticks } from "../lib/numbers.js";

const MARGIN = { left: 28, right: 14, top: 8, bottom: 20 };

/**
 * @typedef {object} Curves
 * @property {number[]} places in metres, rising in equal steps
 * @property {{name: string, values: number[]}[]} series
 */

/**
 * The chart in words, for those who cannot see it.
 * @param {Curves} curves
 */
function describe({ places, series }) {
    const marks = [0, places.length >> 2, places.length >> 1, places.length - 1];
    return series
        .map(({ name, values }) => {
            const readings = marks.map((at) => `${values[at].toFixed(3)} at ${metres(places[at])}`);
            return `${name}: ${readings.join(", ")}`;
        })
        .join("; ");
}

/**
 * @param {HTMLElement} figure holds a `.chart-key` and a `.chart-area`
 * @param {Curves} curves
 */
export function drawChart(figure, curves) {
    const { places, series } = curves;
    const [key, area] = figure.querySelectorAll(".chart-key, .chart-area");
    const { clientWidth: width, clientHeight: height } = area;
    const margin = (places[1] - places[0]) / 2;
    const [least, most] = [places[0] - margin, places[places.length - 1] + margin];
    const inner = width - MARGIN.left - MARGIN.right;
    /** @param {number} place */
    const x = (place) => MARGIN.left + ((place - least) / (most - least)) * inner;
    /** @param {number} value */
    const y = (value) => MARGIN.top + (1 - value) * (height - MARGIN.top - MARGIN.bottom);

    const cursor = drawing("line", { class: "cursor", y1: y(0), y2: y(1) });
    const chart = drawing(
        "svg",
        { "role": "img", "aria-label": describe(curves) },
        ...[0, 0.5, 1].flatMap((value) => [
            drawing("line", { x1: x(least), x2: x(most), y1: y(value), y2: y(value) }),
            drawing("text", { class: "end", x: MARGIN.left - 6, y: y(value) + 4 }, String(value)),
        ]),
        ...ticks(least - margin / 100, most + margin / 100).map((place) =>
            drawing("text", { x: x(place), y: height - 4 }, String(place)),
        ),
        ...series.map(({ values }, index) =>
            drawing("polyline", {
                class: `series-${index}`,
                points: values.map((value, at) => `${x(places[at])},${y(value)}`).join(" "),
            }),
        ),
        cursor,
    );

    /** @param {number} [at] */
    const readOff = (at) => {
        cursor.setAttribute("visibility", at === undefined ? "hidden" : "visible");
        cursor.setAttribute("transform", `translate(${x(places[at ?? 0])})`);
        key.replaceChildren(
            at === undefined ? "" : element("b", {}, metres(rounded(places[at]))),
            ...series.map(({ name, values }, index) =>
                element(
                    "span",
                    { class: `series-${index}` },
                    at === undefined ? name : values[at].toFixed(3),
                ),
            ),
        );
    };
    chart.addEventListener("pointermove", (event) => {
        const share = (event.clientX - chart.getBoundingClientRect().x - MARGIN.left) / inner;
        readOff(clamp(Math.floor(share * places.length), 0, places.length - 1));
    });
    chart.addEventListener("pointerleave", () => readOff());
    area.replaceChildren(chart);
    readOff();
}
