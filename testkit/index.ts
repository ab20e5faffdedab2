export { assertRows } from "./assert-rows.js";
export { decode, encode } from "./codecs.js";
export { collect } from "./collect.js";
export { given, type Literal } from "./given.js";
