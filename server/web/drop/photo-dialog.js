// Asks which photo to open, with which depth, and what the depth's values mean.
import { byId, confirmed, offer, setText } from "../lib/dom.js";
import { PICTURE, POINTS } from "./pairing.js";

/** @import { Choice, Pairing } from "./pairing.js" */

const FLOATS = /\.(pfm|np[yz]|exr|tiff?)$/i;
const NO_DEPTH = "None: take the ground as level";
const AS_FOUND = "As its files say";

export const ENCODING_FIELDS = ["preset", "depth_kind", "depth_scale", "nearest", "farthest"];

/** @type {Record<string, Record<string, Json>>} besides the schema's data sets */
const ENCODINGS = {
    "Millimetres": { depth_scale: 0.001 },
    "Centimetres": { depth_scale: 0.01 },
    "Metres": { depth_scale: 1 },
    "Disparity in pixels": { depth_kind: "disparity", depth_scale: 1 },
    "Relative inverse depth, from 1 to 50 m": { depth_kind: "inverse", nearest: 1, farthest: 50 },
    "Relative depth, from 1 to 50 m": { depth_kind: "relative", nearest: 1, farthest: 50 },
};

/**
 * Of two files whose names do not pair them, the one more like a depth map.
 * @param {Files} files
 * @param {string[]} paths
 */
async function likelierDepth(files, paths) {
    const [first, second] = await Promise.all(
        paths.map(async (path) => {
            const head = new Uint8Array((await files.get(path)?.slice(0, 26).arrayBuffer()) ?? []);
            const grey = /\.pgm$/i.test(path) || (/\.png$/i.test(path) && head[25] === 0);
            return 2 * Number(FLOATS.test(path) || POINTS.test(path)) + Number(grey);
        }),
    );
    return paths[first > second ? 0 : 1];
}

/**
 * @param {Pairing} pairing
 * @param {() => Choice} current
 * @param {string[]} encodings
 */
async function showEncodings(pairing, current, encodings) {
    const choice = current();
    const { scene, warnings } = await pairing.chosen(choice).catch((error) => ({
        scene: /** @type {Scene} */ ({ photo: {} }),
        warnings: [error.message],
    }));
    if (JSON.stringify(choice) !== JSON.stringify(current())) {
        return;
    }
    const found = ENCODING_FIELDS.filter((name) => name in scene.photo)
        .map((name) => `${name} ${scene.photo[name]}`)
        .join(", ");
    const usual = FLOATS.test(choice.depth ?? "") ? "Metres" : "Millimetres";
    const list = offer(
        "photo-encoding",
        found ? [AS_FOUND, ...encodings] : encodings,
        found ? AS_FOUND : usual,
    );
    list.options[0].text += found && `: ${found}`;
    byId("photo-values").hidden =
        !choice.depth || POINTS.test(choice.depth) || "points" in scene.photo;
    setText(byId("photo-notes"), warnings.join("\n"));
}

/**
 * @param {Files} files
 * @param {Pairing} pairing
 * @param {string[]} presets
 * @returns {Promise<{choice: Choice, encoding?: Record<string, Json>} | undefined>} no encoding if
 *     the pairing's holds, and nothing if the user cancelled
 */
export async function askAboutPhoto(files, pairing, presets) {
    const paths = [...files.keys()]
        .filter((path) => PICTURE.test(path) || POINTS.test(path))
        .sort();
    const guess =
        pairing.pairs.length === 0 && paths.length === 2
            ? await likelierDepth(files, paths)
            : undefined;
    const photos = [
        ...new Set([
            ...pairing.pairs.map(({ photo }) => photo),
            ...paths.filter((path) => !POINTS.test(path)),
        ]),
    ];
    const encodings = {
        ...ENCODINGS,
        ...Object.fromEntries(presets.map((preset) => [`Data set: ${preset}`, { preset }])),
    };
    const color = offer("photo-color", photos, photos.find((path) => path !== guess) ?? photos[0]);
    const depth = byId("photo-depth", HTMLSelectElement);
    const choice = () => ({
        photo: color.value,
        depth: depth.value === NO_DEPTH ? undefined : depth.value,
    });
    const showRest = () => showEncodings(pairing, choice, Object.keys(encodings));
    const showDepths = () => {
        const others = paths.filter((path) => path !== color.value);
        const only = others.length === 1 ? others[0] : NO_DEPTH;
        offer("photo-depth", [...others, NO_DEPTH], pairing.depthOf(color.value) ?? only);
        return showRest();
    };
    [color.onchange, depth.onchange] = [showDepths, showRest];
    await showDepths();
    if (!(await confirmed(byId("photo-dialog", HTMLDialogElement)))) {
        return undefined;
    }
    const encoding = encodings[byId("photo-encoding", HTMLSelectElement).value];
    return { choice: choice(), encoding: byId("photo-values").hidden ? undefined : encoding };
}
