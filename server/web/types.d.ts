import "codemirror/addon/edit/closebrackets";
import "codemirror/addon/edit/matchbrackets";

declare global {
    /** Any JSON value. The server checks scenes, so the page takes their fields as they come. */
    type Json = any;
    /** A scene is never changed in place: an edit shares its untouched parts with the one before. */
    type Scene = Readonly<Record<string, Json>>;
    type Schema = Readonly<Record<string, Json>>;
    type Path = readonly (string | number)[];
    type Vector = readonly number[];

    interface Size {
        width: number;
        height: number;
    }

    /** A data channel: one number a pixel, top row first. */
    interface Grid extends Size {
        values: Float32Array;
    }

    /** A file by its path among those that came with it. */
    type Files = Map<string, Blob>;
}
