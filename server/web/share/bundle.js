// A scene with its files in one ZIP. It opens in the studio of any server, and once unpacked it is
// a scene for `brume render`.
import { zip } from "../drop/zip.js";
import { assetsIn } from "../service/assets.js";

/** @import { Assets } from "../service/assets.js" */

/**
 * @param {Assets} assets
 * @param {string} text of the scene
 */
export async function bundle(assets, text) {
    /** @type {Files} */
    const files = new Map();
    let named = text;
    for (const [at, id] of assetsIn(text).entries()) {
        const name = (assets.nameOf(id) ?? `file-${at + 1}`).replace(
            /[^\p{L}\p{N} ._-]|^\./gu,
            "_",
        );
        const taken = [...files.keys()].some(
            (path) => path.toLowerCase() === `files/${name}`.toLowerCase(),
        );
        const path = `files/${taken ? `${at + 1}/` : ""}${name}`;
        files.set(path, await assets.fetch(id));
        named = named.replaceAll(id, path);
    }
    return zip(files.set("scene.json", new Blob([named])));
}
