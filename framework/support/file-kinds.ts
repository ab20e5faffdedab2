// None throws, whatever is wrong with the path, so that the caller can say what it was looking for.
import { accessSync, constants, existsSync, statSync } from "node:fs";

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}
