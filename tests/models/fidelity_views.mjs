// Draws lit scenes with three.js: `node fidelity_views.mjs FOLDER OUT < scenes.json`. Each named
// scene gives NAME-three.png in OUT, and NAME-mask.png of the parts that show an extension.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { launch, openLocalPage } from "../support/chromium.mjs";

const [folder, out] = process.argv.slice(2);
const browser = await launch();
try {
    const page = await openLocalPage(browser, { "/models/": folder });
    for (const [name, scene] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
        const { picture, mask } = await page.evaluate(async ([script, wanted]) => {
            const { draw } = await import(script);
            return draw(wanted);
        }, ["/tests/models/fidelity_page.mjs", scene]);
        writeFileSync(path.join(out, `${name}-three.png`), picture.split(",")[1], "base64");
        writeFileSync(path.join(out, `${name}-mask.png`), mask.split(",")[1], "base64");
    }
} finally {
    await browser.close();
}
