// A curl command for each of a route's examples, from the OpenAPI document.
import { pretty } from "../lib/json.js";
import { resolve } from "../lib/references.js";

/** @import { Route } from "./operations.js" */

/** @type {Record<string, string | undefined>} the file to save a reply in, by its first media type */
const FILES = {
    "image/png": "fog.png",
    "application/zip": "pictures.zip",
    "application/octet-stream": "asset.bin",
};

/** @type {(text: string) => string} for a POSIX shell */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @type {(value: Json) => string} */
const asText = (value) => (typeof value === "string" ? value : pretty(value));

/**
 * The curl arguments that send an example.
 * @param {string} type its media type
 * @param {Json} value
 */
function bodyArguments(type, value) {
    if (type !== "multipart/form-data") {
        return [`-H 'Content-Type: ${type}'`, `--data-binary ${quoted(asText(value))}`];
    }
    return Object.entries(value).map(
        ([name, part]) => `--form-string ${quoted(`${name}=${asText(part)}`)}`,
    );
}

/**
 * @param {Schema} api
 * @param {Route} route
 */
function addressOf(api, { path, operation }) {
    const url = new URL(path.slice(1), location.href);
    for (const parameter of operation.parameters) {
        const { name, in: place, example } = resolve(api, parameter);
        if (example !== undefined && place === "path") {
            url.pathname = url.pathname.replace(`%7B${name}%7D`, example);
        } else if (example !== undefined) {
            url.searchParams.set(name, example);
        }
    }
    return url.href;
}

/**
 * @param {Schema} api
 * @param {Route} route
 * @returns {{summary: string, command: string}[]}
 */
export function examplesOf(api, route) {
    const { requestBody, responses, security } = route.operation;
    const types = Object.keys(responses[200]?.content ?? {});
    const file = Object.entries(FILES)
        .reverse()
        .find(([type]) => types.includes(type))?.[1];
    const method = route.method === "delete" ? " -X DELETE" : "";
    const start = [
        `curl --fail-with-body${method} ${quoted(addressOf(api, route))}`,
        ...(security?.length && api.info["x-has-token"]
            ? ['-H "Authorization: Bearer $BRUME_TOKEN"']
            : []),
        ...(file ? [`-o ${file}`] : []),
    ];
    const bodies = Object.entries(resolve(api, requestBody ?? {}).content ?? {}).flatMap(
        ([type, { examples = {} }]) =>
            Object.values(examples).map((example) => {
                const { summary = "", value } = resolve(api, example);
                return { summary, sent: bodyArguments(type, value) };
            }),
    );
    return (requestBody ? bodies : [{ summary: "", sent: [] }]).map(({ summary, sent }) => ({
        summary,
        command: [...start, ...sent].join(" \\\n  "),
    }));
}
