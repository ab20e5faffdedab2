// The text lies from address 0. These are the addresses of the arrays that follow it, which `Window` describes.

export declare const cells: usize;
export declare const numbers: usize;
export declare const firstCells: usize;
export declare const starts: usize;
export declare const ends: usize;
export declare const lineEnds: usize;
export declare const bounds: usize;
export declare const units: usize;
