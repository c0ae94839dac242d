// Boxes to type a value into.
import { element } from "../lib/dom.js";

/** @import { Attributes } from "../lib/dom.js" */

/**
 * A number as people type it: with a decimal comma, a typographic minus, or its unit after it.
 * @param {string} text
 * @param {string} [unit]
 */
export function readNumber(text, unit = "") {
    const bare = (unit && text.endsWith(unit) ? text.slice(0, -unit.length) : text)
        .trim()
        .replace("−", "-");
    if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(bare)) {
        throw new Error(`Write ${bare.replace(",", "")} or ${bare.replace(",", ".")}.`);
    }
    const value = bare === "" ? NaN : Number(bare.replace(",", "."));
    if (!Number.isFinite(value)) {
        throw new Error("Enter a number, such as 2.5.");
    }
    return value;
}

/**
 * @param {Attributes} attributes
 * @param {(text: string) => void} commit gets what was typed, and throws to refuse it
 */
export function entry(attributes, commit) {
    const input = element("input", {
        type: "text",
        autocomplete: "off",
        spellcheck: "false",
        ...attributes,
    });
    let shown = "";
    input.addEventListener("input", () => input.setCustomValidity(""));
    // Until the text is committed, Ctrl+Z is the box's own and leaves the scene alone.
    input.addEventListener("keydown", (event) => input.value !== shown && event.stopPropagation());
    input.addEventListener("change", () => {
        try {
            commit(input.value.trim());
            shown = input.value;
        } catch (error) {
            input.setCustomValidity(error instanceof Error ? error.message : String(error));
            input.reportValidity();
        }
    });
    return {
        input,
        /**
         * Leaves what is being typed alone, unless the value itself has changed.
         * @param {string} text
         * @param {string} placeholder
         */
        show(text, placeholder) {
            if (text !== shown) {
                input.value = shown = text;
                input.setCustomValidity("");
            }
            if (input.placeholder !== placeholder) {
                input.placeholder = placeholder;
            }
        },
    };
}
