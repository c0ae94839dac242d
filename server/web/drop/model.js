// Sets a user's model on the ground, in fog that suits its size.
import { byId, confirmed, offer } from "../lib/dom.js";
import { rounded, roundedTo } from "../lib/numbers.js";
import { add, length, scaled, subtract } from "../lib/vector.js";
import { baseName } from "../service/assets.js";
import { zip, zipEntries } from "./zip.js";

/** @import { Studio } from "../main.js" */
/** @import { Upload } from "./delivery.js" */

export const MODEL = /\.(glb|gltf|obj|stl|ply|fbx|3mf|dae)$/i;
export const ARCHIVE = /\.zip$/i;

const LIGHTS = [
    { type: "directional", direction: [-1, -3, -3], intensity: 2.2, shadows: true },
    { type: "environment" },
];

/** @type {(path: string) => boolean} hidden files, and what macOS leaves beside real ones */
export const isLitter = (path) => /(^|\/)(\.[^./]|__MACOSX\/)/.test(path);

/** @param {string[]} models */
async function choose(models) {
    const list = offer("model-choice", models, models[0]);
    return (await confirmed(byId("model-dialog", HTMLDialogElement))) ? list.value : undefined;
}

/**
 * @param {Record<string, Json>} model
 * @param {{min: Vector, max: Vector}} bounds
 * @returns {Scene}
 */
function stage(model, { min, max }) {
    const size = length(subtract(max, min)) || 1;
    const middle = scaled(add(min, max), 0.5);
    /** @type {(value: number) => number} */
    const tidy = (value) => roundedTo(value, size / 1000);
    const floor = tidy(min[1] - size / 1000);
    const top = tidy(floor + Math.max(max[1] - min[1], size / 8) / 4);
    const falloff = rounded(1 / size, 2);
    const color = "#dfe4ea";
    const noise = { scale: rounded(size / 2, 1), strength: 1, wind: [rounded(size / 8, 1), 0, 0] };
    return {
        name: model.name,
        camera: {
            position: add(middle, [0.85, 0.36, 1.2], size).map(tidy),
            target: middle.map(tidy),
            fov: 40,
        },
        background: "sky",
        lights: LIGHTS,
        fog: [
            { mode: "height", visibility: rounded(size * 50, 2), base: floor, falloff, color },
            {
                mode: "ground",
                visibility: rounded(size * 1.6, 2),
                bottom: floor,
                top,
                color,
                noise,
            },
        ],
        objects: [
            model,
            {
                name: "ground",
                shape: "plane",
                position: [tidy(middle[0]), floor, tidy(middle[2])],
                scale: rounded(size * 40, 1),
                material: { color: "#3f4a42" },
                cast_shadow: false,
            },
        ],
    };
}

/**
 * @param {Studio} studio
 * @param {Files} files one model or ZIP, or a model with its files
 * @param {Upload} upload
 * @returns nothing if the user cancelled
 */
export async function storeModel({ lane, renders }, files, upload) {
    const [[firstPath, first]] = files;
    const zipped = files.size === 1 && ARCHIVE.test(firstPath);
    const paths = zipped ? (await zipEntries(first)).map(({ path }) => path) : [...files.keys()];
    const models = paths.filter((path) => MODEL.test(path) && !isLitter(path));
    const entry = models.length > 1 ? await choose(models) : undefined;
    if (models.length > 1 && entry === undefined) {
        return undefined;
    }
    const name = baseName(entry ?? models[0] ?? firstPath);
    const id = await (files.size === 1
        ? upload(first, firstPath)
        : upload(await zip(files), `${name}.zip`));
    const model = { name, model: id, ...(entry && { entry }) };
    const { bounds } = await lane
        .run(() => renders.report({ objects: [model] }))
        .catch((error) => {
            throw error.message.includes(id) ? error : new Error(`${name}: ${error.message}`);
        });
    if (!bounds) {
        throw new Error(`${name} has nothing in it to draw.`);
    }
    return { model, bounds };
}

/** @type {(studio: Studio, files: Files, upload: Upload) => Promise<Scene | undefined>} */
export async function modelScene(studio, files, upload) {
    const stored = await storeModel(studio, files, upload);
    return stored && stage(stored.model, stored.bounds);
}
