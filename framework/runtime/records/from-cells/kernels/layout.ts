// The memory is that of a text reader's `Window`, which describes these.

export declare const cells: usize;
export declare const numbers: usize;
export declare const firstCells: usize;
