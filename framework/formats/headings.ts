import { foldName } from "../support/names.js";

/** A field that no property takes. */
export const DROPPED = -1;
/** A field under an empty heading, as a trailing separator makes. It must be empty too. */
export const UNNAMED = -2;

/** The most lines of text that may stand above a header. */
export const MAX_TITLE_RECORDS = 100;

export const RENAME = 'name the file\'s heading under fields, as in { qty: { name: "数量" } }';

/** For each column, the cells that name it. Headings that only differ in case or width are told apart exactly. */
export function locate(columns: readonly { readonly heading: string }[], cells: readonly string[]): number[][] {
  const byHeading = positionsByHeading(cells);
  const twins = positionsByHeading(columns.map(({ heading }) => heading));
  return columns.map(({ heading }) => {
    const alike = byHeading.get(foldName(heading)) ?? [];
    return twins.get(foldName(heading))?.length === 1 ? alike : alike.filter((position) => cells[position] === heading);
  });
}

function positionsByHeading(headings: readonly string[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [position, heading] of headings.entries()) {
    if (!positions.get(foldName(heading))?.push(position)) positions.set(foldName(heading), [position]);
  }
  return positions;
}

/** The slots of a layout, from what `locate` found. */
export function slotsOf(cells: readonly string[], found: readonly (readonly number[])[]): number[] {
  const slots: number[] = cells.map((cell) => (foldName(cell) === "" ? UNNAMED : DROPPED));
  for (const [index, positions] of found.entries()) for (const position of positions) slots[position] = index;
  return slots;
}
