export { type Dmdl, loadDmdl } from "./dmdl/load.js";
