// Works out what the user's files are, and opens them as a scene.
import { pretty } from "../lib/json.js";
import { baseName } from "../service/assets.js";
import { readScene } from "../state/draft.js";
import { deliver } from "./delivery.js";
import { ARCHIVE, isLitter, MODEL, modelScene } from "./model.js";
import { CALIBRATION, PICTURE } from "./pairing.js";
import { calibrated, hasPointCloud, photoScene } from "./photo.js";
import { receiveFiles } from "./receive.js";
import { attachFiles } from "./scene-files.js";
import { faultIn, wantedAnyway } from "./trial.js";
import { zipEntries } from "./zip.js";

/** @import { Studio } from "../main.js" */
/** @import { Upload } from "./delivery.js" */

// Found in the text, so that a scene with a slip in it is still known for one.
const CONTENT = /"(objects|lights)"\s*:\s*\[|"fog"\s*:|"photo"\s*:\s*\{[^{}]*"color"/;
const LARGEST_SCENE = 64e6;

/** @type {(files: Files, pattern: RegExp) => Files} */
const matching = (files, pattern) => new Map([...files].filter(([path]) => pattern.test(path)));

/**
 * Other programs' JSON may have a key or two in common with a scene, but not most of them.
 * @param {Studio} studio
 * @param {string} text
 * @param {boolean} alone a JSON file that comes with others may be a camera's calibration
 */
function isScene({ schema }, text, alone) {
    const scene = readScene(text);
    if (!scene) {
        return CONTENT.test(text);
    }
    const keys = Object.keys(scene).filter((key) => key !== "name" && key !== "$schema");
    const known = keys.filter((key) => key in schema.root.properties).length;
    return 2 * known >= keys.length && (CONTENT.test(text) || (alone && known > 0));
}

/**
 * @param {Studio} studio
 * @param {Files} files
 */
async function sceneAmong(studio, files) {
    for (const [path, file] of matching(files, /\.json$/i)) {
        const text = file.size < LARGEST_SCENE ? await file.text() : "";
        if (isScene(studio, text.replaceAll("\0", ""), files.size === 1)) {
            if (text.includes("\0")) {
                throw new Error(`${path} is not UTF-8. If it is UTF-16, save it again as UTF-8.`);
            }
            return { path, text };
        }
    }
    return undefined;
}

/**
 * The files in a lone ZIP that holds a scene, or a photo and no model; otherwise the files as given.
 * @param {Studio} studio
 * @param {Files} files
 * @returns {Promise<Files>}
 */
async function unbundled(studio, files) {
    const [[name, archive]] = files;
    const entries = files.size === 1 && ARCHIVE.test(name) ? await zipEntries(archive) : [];
    const real = entries.filter(({ path }) => !isLitter(path));
    /** @type {(some: typeof entries) => Promise<Files>} */
    const unpack = async (some) =>
        new Map(
            await Promise.all(
                some.map(async ({ path, read }) => /** @type {const} */ ([path, await read()])),
            ),
        );
    const texts = await unpack(
        real.filter(({ path, size }) => /\.json$/i.test(path) && size < LARGEST_SCENE),
    );
    const ofPhotos =
        real.some(({ path }) => PICTURE.test(path)) && !real.some(({ path }) => MODEL.test(path));
    return ofPhotos || (await sceneAmong(studio, texts)) ? unpack(real) : files;
}

/**
 * @param {Studio} studio
 * @param {Files} files none of which is a scene
 * @param {Upload} upload
 * @returns {Promise<Scene | undefined>} nothing if the user cancelled
 */
async function sceneAround(studio, files, upload) {
    const [models, archives, pictures] = [MODEL, ARCHIVE, PICTURE].map((kind) =>
        matching(files, kind),
    );
    const [[firstPath]] = files;
    if (matching(files, CALIBRATION).size === files.size) {
        if (studio.draft.scene.photo) {
            return calibrated(studio, files);
        }
        throw new Error(
            `${baseName(firstPath)} is not a scene. If it is a calibration, open it with its photo.`,
        );
    }
    if (
        pictures.size > 0 &&
        (models.size + archives.size === 0 || (await hasPointCloud(studio, files)))
    ) {
        return photoScene(studio, files, upload);
    }
    if (models.size > 0 || files.size === 1) {
        return modelScene(studio, files, upload);
    }
    if (archives.size === 1) {
        return modelScene(studio, archives, upload);
    }
    throw new Error("Open a scene, a model with its files, one ZIP, or a photo with its depth.");
}

/**
 * @param {Studio} studio
 * @param {Files | Promise<Files>} coming
 */
export function openFiles(studio, coming) {
    return deliver(studio, async (upload) => {
        const given = new Map([...(await coming)].filter(([path]) => !isLitter(path)));
        if (given.size === 0) {
            throw new Error("There are no files there to open.");
        }
        const files = await unbundled(studio, given);
        const found = await sceneAmong(studio, files);
        const scene = found ? undefined : await sceneAround(studio, files, upload);
        const text = found
            ? await attachFiles(found, files, upload)
            : scene && `${pretty(scene)}\n`;
        const fault = text && (await faultIn(studio, text));
        if (text && (!fault || (await wantedAnyway(studio, fault)))) {
            studio.selection.select();
            studio.draft.setText(text);
        }
    });
}

/** @param {Studio} studio */
export function startOpening(studio) {
    receiveFiles((files) => openFiles(studio, files));
}
