/**
 * A scene's colour as #rrggbb, or grey if it is none. The browser knows the names and the spaces.
 * @param {Json} color
 * @param {boolean} [linear] whether a list holds light rather than sRGB values
 */
export function hexColor(color, linear) {
    let css = String(color);
    if (Array.isArray(color)) {
        css = `color(${linear ? "srgb-linear" : "srgb"} ${color.slice(0, 3).join(" ")})`;
    }
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    pen.fillStyle = "grey";
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    const bytes = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
