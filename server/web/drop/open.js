// Works out what the user's files are, and opens them as a scene.
import { byId } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { bytes } from "../lib/numbers.js";
import { ARCHIVE, isLitter, MODEL, modelScene } from "./model.js";
import { photoScene, PICTURE } from "./photo.js";
import { receiveFiles } from "./receive.js";
import { attachFiles } from "./scene-files.js";

/** @import { Studio } from "../main.js" */

// Found in the text, so that a scene with a slip in it still opens and shows its error.
const SCENE = /"objects"\s*:\s*\[|"photo"\s*:\s*\{[^{}]*"depth"/;

/** @typedef {(file: Blob, name: string) => Promise<string>} Upload gives the asset's id */

/**
 * @param {string} text
 * @param {number} [share] absent when there is no telling
 */
function showProgress(text, share) {
    const bar = byId("upload-bar", HTMLProgressElement);
    byId("upload").hidden = false;
    byId("upload-label").textContent = text;
    if (share === undefined) {
        bar.removeAttribute("value");
    } else {
        bar.value = share;
    }
}

/**
 * The text of the scene among the files. A JSON file that comes with others may be something else,
 * such as a camera's calibration.
 * @param {Files} files
 */
async function sceneAmong(files) {
    for (const [path, file] of [...files].filter(([name]) => /\.json$/i.test(name))) {
        const text = await file.text();
        if (text.includes("\0")) {
            throw new Error(`${path} is not UTF-8. If it is UTF-16, save it again as UTF-8.`);
        }
        if (files.size === 1 || SCENE.test(text)) {
            return text;
        }
    }
    return undefined;
}

/**
 * @param {Studio} studio
 * @param {Files} files
 * @returns {Promise<string | undefined>} the scene's text, unless the user cancelled
 */
async function sceneFrom(studio, files) {
    /** @type {Upload} */
    const upload = async (file, name) => {
        showProgress(`Uploading ${name}`, 0);
        const id = await studio.connection.upload(file, (sent) =>
            showProgress(
                `Uploading ${name}: ${bytes(sent)} of ${bytes(file.size)}`,
                sent / file.size,
            ),
        );
        showProgress(`Reading ${name}`);
        return id;
    };
    const text = await sceneAmong(files);
    if (text !== undefined) {
        return attachFiles(text, files, upload);
    }
    const hasModel = [...files.keys()].some((path) => MODEL.test(path));
    const archives = new Map([...files].filter(([path]) => ARCHIVE.test(path)));
    const pictures = new Map([...files].filter(([path]) => PICTURE.test(path)));
    let scene;
    if (hasModel || (files.size === 1 && pictures.size === 0)) {
        scene = await modelScene(studio, files, upload);
    } else if (archives.size === 1) {
        scene = await modelScene(studio, archives, upload);
    } else if (pictures.size > 1) {
        scene = await photoScene(studio, pictures, upload);
    } else {
        throw new Error(
            pictures.size === 1
                ? "A photo needs its depth map: open both together."
                : "Open a scene, a model with its files, one ZIP, or a photo with its depth map.",
        );
    }
    return scene && `${pretty(scene)}\n`;
}

/** @param {Studio} studio */
export function startOpening(studio) {
    // One lot at a time, so that the last to be dropped is the one that stays.
    let opening = Promise.resolve();
    receiveFiles((files) => {
        opening = opening
            .then(async () => {
                const real = new Map([...(await files)].filter(([path]) => !isLitter(path)));
                const text = await sceneFrom(studio, real);
                if (text !== undefined) {
                    studio.draft.setText(text);
                }
            })
            .catch((error) => studio.notices.fail(error))
            .finally(() => (byId("upload").hidden = true));
    });
}
