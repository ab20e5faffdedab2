import { expecting } from "../support/options.js";
import { checkValueOptions } from "./values/options.js";

/** A run's zone is spelled as a format's is. */
export const aRunZone = expecting(
  'a zone such as "Asia/Tokyo" or "+09:00"',
  (timeZone) => typeof timeZone === "string" && checkValueOptions("datetime", { timeZone }, "sumida").length === 0,
);
