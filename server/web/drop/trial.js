// Tries a scene on the server before it takes the place of the user's own.
import { byId, confirmed, prose } from "../lib/dom.js";
import { asProblem } from "../service/problem.js";
import { readScene } from "../state/draft.js";

/** @import { Studio } from "../main.js" */

const TRIAL = { width: 64, height: 64 };

/**
 * @param {Studio} studio
 * @param {string} text of a scene
 * @returns {Promise<Error | undefined>} why it cannot be drawn
 */
export async function faultIn({ resolver, renders, lane }, text) {
    try {
        const { problem } = await resolver.ask(text);
        if (!problem) {
            await lane.run(() => renders.frame(renders.within(readScene(text) ?? {}, TRIAL)));
        }
        return problem;
    } catch (error) {
        return asProblem(error);
    }
}

/**
 * Whether the user wants to go on in spite of a fault.
 * @param {Studio} studio
 * @param {Error} fault
 */
export function wantedAnyway({ notices }, fault) {
    byId("faulty-detail").replaceChildren(...prose(notices.explain(fault.message)));
    return confirmed(byId("faulty-dialog", HTMLDialogElement));
}
