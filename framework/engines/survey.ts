import type { Split } from "../directio/inputs.js";
import type { Extent } from "../formats/format.js";
import { ReadPosition } from "./read-position.js";

/** Counts the lines and records of each split, without making rows. One that fails has no extent. */
export type Surveyor = (splits: readonly Split[]) => AsyncIterable<Extent | undefined>;

type Tasks = readonly (readonly Split[])[];

/** Nothing depends on the counts of a file's last split, so neither it nor a file that is read whole is surveyed. */
const isFollowed = ({ end, file }: Split): boolean => end < file.size;

/**
 * Tells each split of an input's tasks where its first record starts, and how many lines and records come before it.
 * A failure is not reported here, since the file may have an earlier one that only reading its rows finds. The split
 * takes the rest of its file instead, and meets the failure in its turn.
 */
export async function survey(tasks: Tasks, surveyor: Surveyor): Promise<Tasks> {
  const extents = new Map<Split, Extent | undefined>();
  const followed = tasks.flat().filter(isFollowed);
  if (followed.length === 0) return tasks;
  for await (const extent of surveyor(followed)) extents.set(followed[extents.size], extent);

  const position = new ReadPosition();
  const placedTasks: Split[][] = [];
  let finishedFile: Split["file"] | undefined;
  for (const [split, ...others] of tasks) {
    if (split.file === finishedFile) continue;
    position.enter(split);
    const placed = position.place(split);
    let extent = extents.get(split);
    if (isFollowed(split) && (!extent || position.isMisread(split, extent))) {
      for await (const again of surveyor([placed])) extent = again;
    }
    if (extent) position.leave(extent);
    else finishedFile = split.file;
    placedTasks.push([extent ? placed : { ...placed, end: split.file.size }, ...others]);
  }
  return placedTasks;
}
