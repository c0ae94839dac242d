// Uploads the files for one thing that the user does, and takes them back if nothing comes of it.
import { byId } from "../lib/dom.js";
import { bytes } from "../lib/numbers.js";
import { assetsIn, baseName } from "../service/assets.js";

/** @import { Studio } from "../main.js" */

/** @typedef {(file: Blob, path: string) => Promise<string>} Upload gives the asset's id */

let last = Promise.resolve();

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
 * Deliveries take turns, so that the last to be dropped is the one that stays.
 * @param {Studio} studio
 * @param {(upload: Upload) => Promise<unknown>} work which puts what it wants to keep in the draft
 */
export function deliver({ assets, draft, notices }, work) {
    /** @type {string[]} */
    const added = [];
    /** @type {Upload} */
    const upload = async (file, path) => {
        const name = baseName(path);
        showProgress(`Uploading ${name}`, 0);
        const { id, isNew } = await assets.upload(file, name, (sent) =>
            showProgress(
                `Uploading ${name}: ${bytes(sent)} of ${bytes(file.size)}`,
                sent / file.size,
            ),
        );
        showProgress(`Reading ${name}`);
        added.push(...(isNew ? [id] : [])); // one that was there already may be someone else's
        return id;
    };
    last = last.then(async () => {
        notices.clearNews();
        const failure = await work(upload).then(
            () => undefined,
            (error) => error,
        );
        const used = assetsIn(draft.text);
        await Promise.allSettled(
            added.filter((id) => !used.includes(id)).map((id) => assets.remove(id)),
        );
        byId("upload").hidden = true;
        if (failure) {
            notices.fail(failure);
        }
    });
    return last;
}
