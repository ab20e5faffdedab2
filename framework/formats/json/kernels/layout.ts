// The text lies from address 0. These are the addresses of the arrays that follow it, which `Workspace` describes.

export declare const kinds: usize;
export declare const starts: usize;
export declare const ends: usize;
export declare const steps: usize;
