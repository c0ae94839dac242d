// Code that asks this server for a scene's picture. A token is never written into it.
import { pretty } from "../lib/json.js";
import { keyword } from "../service/renders.js";

/** @type {Record<string, string>} */
const PYTHON_WORDS = { true: "True", false: "False", null: "None" };

/** @typedef {{url: string, hasToken: boolean}} Server */

/** @param {Scene} scene */
export function extension(scene) {
    const format = keyword(scene.output?.format ?? "png");
    return /^[a-z]+$/.test(format) ? format.replace("jpeg", "jpg") : "png";
}

/**
 * @param {Scene} scene
 * @param {Server} server
 */
export function curl(scene, { url, hasToken }) {
    const token = hasToken ? ' -H "Authorization: Bearer $BRUME_TOKEN"' : "";
    return `curl --fail-with-body '${url.replace(/'/g, "%27")}'${token} \\
  -o fog.${extension(scene)} --data-binary @- <<'SCENE'
${pretty(scene)}
SCENE
`;
}

/**
 * @param {Scene} scene
 * @param {Server} server
 */
export function python(scene, { url, hasToken }) {
    const literal = pretty(scene).replace(
        /"[^"\\]*(?:\\.[^"\\]*)*"|true|false|null/g,
        (word) => PYTHON_WORDS[word] ?? word,
    );
    const token = hasToken
        ? ',\n                      headers={"Authorization": "Bearer " + os.environ["BRUME_TOKEN"]}'
        : "";
    return `${hasToken ? "import os\n" : ""}import requests

scene = ${literal}
reply = requests.post(${JSON.stringify(url)}, json=scene${token})
if not reply.ok:
    raise SystemExit(reply.json()["detail"])
with open("fog.${extension(scene)}", "wb") as file:
    file.write(reply.content)
`;
}
