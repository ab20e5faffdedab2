import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A new folder that holds `files`, by path, and is removed after the test. */
export function folderWith(t, files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sumida-test-")));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
  }
  return root;
}

/** Everything under a folder: each file's text by its path, and a note for an empty folder or anything else. */
export function contentsOf(root, prefix = "") {
  const entries = fs.readdirSync(root, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  if (entries.length === 0 && prefix) return { [prefix]: "(empty)" };
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const path = join(root, entry.name);
      if (entry.isDirectory()) return Object.entries(contentsOf(path, `${prefix}${entry.name}/`));
      return [[prefix + entry.name, entry.isFile() ? fs.readFileSync(path, "utf8") : "(not a file)"]];
    }),
  );
}
