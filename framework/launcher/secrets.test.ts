import assert from "node:assert/strict";
import { test } from "node:test";
import { hideUrlPasswords } from "./secrets.js";

test("a URL's password is hidden whole, and a port or a path with @ is no password", () => {
  for (const password of ["plain", "p@ss", "ab/cd", "ab/c@d", "1234"])
    assert.equal(hideUrlPasswords(`at sftp://me:${password}@host/a`), "at sftp://me:***@host/a");
  for (const url of ["http://host:8080/a@b", "http://[::1]:9000/a@b", "s3://bucket/12:00/a@b"])
    assert.equal(hideUrlPasswords(url), url);
});
