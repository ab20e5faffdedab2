export { assertRows } from "./assert-rows.js";
export { collect } from "./collect.js";
export { given, type Literal } from "./given.js";
