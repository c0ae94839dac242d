// Asks how a photo's depth map is to be read, and puts the photo in fog that suits its depth.
import { byId, confirmed, offer } from "../lib/dom.js";
import { rounded } from "../lib/numbers.js";

/** @import { Studio } from "../main.js" */
/** @import { Upload } from "./open.js" */

export const PICTURE = /\.(png|jpe?g|webp|pfm|npy|exr)$/i;
const FLOATS = /\.(pfm|npy|exr)$/i;
const DEPTH_WORDS = /(depth|disp|dist|range)[^/]*$/i;

/** @type {Record<string, object>} besides the schema's data sets */
const ENCODINGS = {
    "Millimetres": { depth_scale: 0.001 },
    "Centimetres": { depth_scale: 0.01 },
    "Metres": { depth_scale: 1 },
    "Relative inverse depth, from 1 to 50 m": { depth_kind: "inverse", nearest: 1, farthest: 50 },
};

/**
 * How much a file looks like a depth map. The guess only fills in the form.
 * @param {[string, Blob]} file
 */
async function depthLikeness([path, file]) {
    const [pngColorType] = new Uint8Array(await file.slice(25, 26).arrayBuffer());
    const grey = /\.png$/i.test(path) && pngColorType === 0;
    return Number(FLOATS.test(path)) + Number(DEPTH_WORDS.test(path)) + Number(grey);
}

/**
 * @param {Studio} studio
 * @param {Files} files two or more pictures
 */
async function ask({ schema }, files) {
    const paths = [...files.keys()];
    const scores = await Promise.all([...files].map(depthLikeness));
    const depthPath = paths[scores.indexOf(Math.max(...scores))];
    /** @type {string[]} */
    const presets = schema.fields("photo").preset.enum;
    const encodings = {
        ...ENCODINGS,
        ...Object.fromEntries(
            presets
                .filter((preset) => preset !== "none")
                .map((preset) => [`Data set: ${preset}`, { preset }]),
        ),
    };
    const color = offer("photo-color", paths, paths[scores.lastIndexOf(Math.min(...scores))]);
    const depth = offer("photo-depth", paths, depthPath);
    const encoding = offer(
        "photo-encoding",
        Object.keys(encodings),
        FLOATS.test(depthPath) ? "Metres" : "Millimetres",
    );
    return (
        (await confirmed(byId("photo-dialog", HTMLDialogElement))) && {
            color: color.value,
            depth: depth.value,
            encoding: encodings[encoding.value],
        }
    );
}

/**
 * @param {Studio} studio
 * @param {Files} files
 * @param {Upload} upload
 * @returns {Promise<Scene | undefined>} nothing if the user cancelled
 */
export async function photoScene(studio, files, upload) {
    const answer = await ask(studio, files);
    if (!answer) {
        return undefined;
    }
    /** @param {string} path */
    const store = (path) => upload(files.get(path) ?? new Blob(), path);
    const { color, depth, encoding } = answer;
    const photo = { color: await store(color), depth: await store(depth), ...encoding };
    // If the depth cannot be read yet, the scene still opens: its error says which field to mend.
    const distances = await studio.lane
        .run(() => studio.renders.grid({ photo }, "distance"))
        .then(
            ({ values }) => values.filter(Number.isFinite).sort(),
            () => [],
        );
    const far = distances[Math.floor(distances.length * 0.9)] || 50;
    return {
        name: color.replace(/.*\//, ""),
        photo,
        fog: [{ mode: "exp", visibility: rounded(far * 6, 2), color: "#dfe4ea" }],
    };
}
