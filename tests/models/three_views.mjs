// Draws models with three.js: `node three_views.mjs FOLDER OUT < views.json`. Each view gives a PNG
// of its base colours in OUT, and the camera that frames three.js's bounds of the model.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { launch, openLocalPage } from "../support/chromium.mjs";

const [folder, out] = process.argv.slice(2);
const views = JSON.parse(readFileSync(0, "utf8"));
const browser = await launch();
try {
    const page = await openLocalPage(browser, { "/models/": folder });
    for (const [index, view] of views.entries()) {
        const { camera, picture } = await page.evaluate(async ([script, wanted]) => {
            const { draw } = await import(script);
            return draw(wanted);
        }, ["/tests/models/three_page.mjs", view]);
        writeFileSync(path.join(out, `${index}.json`), JSON.stringify(camera));
        writeFileSync(path.join(out, `${index}.png`), picture.split(",")[1], "base64");
    }
} finally {
    await browser.close();
}
