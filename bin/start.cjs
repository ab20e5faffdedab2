// The commands come through here, so that in a clone that is not built they say what to do.
const START = `${__dirname}/../dist/bundle/start.cjs`;

if (require("node:fs").existsSync(START)) module.exports = require(START);
else {
  const clone = require("node:path").dirname(__dirname);
  console.error(`error: Sumida is not built. Run npm install in ${clone}.`);
  process.exit(1);
}
