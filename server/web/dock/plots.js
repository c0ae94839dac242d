// Plots of the fog's transmittance against distance and height, as seen from the camera.
import { byId } from "../lib/dom.js";
import { metres, rounded } from "../lib/numbers.js";
import { length, subtract } from "../lib/vector.js";
import { drawChart } from "./chart.js";
import { alongRay, raysOf, steps, upWall } from "./transmittance.js";

/** @import { Studio } from "../main.js" */
/** @import { Report } from "../service/renders.js" */
/** @import { Curves } from "./chart.js" */

/**
 * How far and how high the plots go: over the part of the scene that the camera is about.
 * @param {Report} report
 */
function extent({ camera: { position, target }, bounds }) {
    const toTarget = length(subtract(target, position));
    const { min, max } = bounds ?? { min: position, max: position };
    const toCorner = length(
        position.map((value, axis) =>
            Math.max(Math.abs(min[axis] - value), Math.abs(max[axis] - value)),
        ),
    );
    const farthest = rounded(Math.min(Math.max(toCorner, 2 * toTarget), 8 * toTarget), 2);
    const low = Math.max(Math.min(min[1], position[1]), position[1] - farthest);
    const high = Math.min(Math.max(max[1], position[1]), position[1] + farthest);
    return { farthest, low, high: Math.max(high, low + farthest / 20) };
}

/**
 * A photo's plots reach as far as its depth map does.
 * @param {Grid} distances
 * @param {Report} report
 */
function photoExtent({ values }, { camera: { position } }) {
    const farthest = values.reduce((most, far) => (far > most && far < Infinity ? far : most), 1);
    return { farthest, low: position[1] - farthest / 4, high: position[1] + farthest / 4 };
}

/**
 * @param {Studio} studio
 * @param {Scene} scene
 * @returns {Promise<Curves[]>}
 */
async function measure({ renders }, scene) {
    const report = await renders.report(scene);
    const { farthest, low, high } = scene.photo
        ? photoExtent(await renders.grid(scene, "distance"), report)
        : extent(report);
    const [sight, level] = raysOf(report.camera);
    const byDistance = [
        { name: "line of sight", values: await alongRay(renders, scene, sight, farthest) },
        { name: "level", values: await alongRay(renders, scene, level, farthest) },
    ];
    const byHeight = [];
    for (const distance of [rounded(farthest / 6, 1), rounded(farthest / 2, 1)]) {
        const values = await upWall(renders, scene, level, { distance, low, high });
        byHeight.push({ name: `${metres(distance)} out`, values });
    }
    return [
        { places: steps(0, farthest), series: byDistance },
        { places: steps(low, high), series: byHeight },
    ];
}

/** @param {Studio} studio */
export function startPlots(studio) {
    const { draft, lane } = studio;
    const pane = byId("plots");
    /** @type {{scene?: Scene, charts: Curves[]}} */
    let plotted = { charts: [] };

    function redraw() {
        const figures = pane.querySelectorAll("figure");
        plotted.charts.forEach((curves, at) => pane.hidden || drawChart(figures[at], curves));
    }

    function remeasure() {
        pane.ariaBusy = String(plotted.scene !== draft.scene);
        if (!pane.hidden && plotted.scene !== draft.scene) {
            lane.later("plots", async () => {
                const { scene } = draft;
                // A scene that cannot be drawn leaves the plots dimmed, and the preview says why.
                plotted = await measure(studio, scene).then(
                    (charts) => ({ scene, charts }),
                    () => plotted,
                );
                pane.ariaBusy = String(plotted.scene !== draft.scene);
                redraw();
            });
        }
    }

    draft.watch(remeasure);
    new ResizeObserver(() => {
        redraw();
        remeasure();
    }).observe(pane);
}
