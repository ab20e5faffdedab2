// AssemblyScript: the loops that touch every byte. `window.ts` runs them.
export { frame, spare } from "./frame";
export { joinCells } from "./join";
export { readDates, readDateTimes, readDecimals, readIntegers } from "./numbers";
