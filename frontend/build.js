// Rebuilds foldwise/static/vendor, which is committed so that users need no Node.
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const out = "../foldwise/static/vendor";
const read = (path) => readFileSync(`node_modules/${path}`, "utf8");
rmSync(out, { recursive: true, force: true });
mkdirSync(out);

const { metafile } = buildSync({
  entryPoints: ["codemirror.js"],
  outdir: out,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
});
cpSync("node_modules/htmx.org/dist/htmx.min.js", `${out}/htmx.js`);
cpSync("node_modules/katex/dist/katex.min.js", `${out}/katex.js`);
cpSync("node_modules/katex/dist/fonts", `${out}/fonts`, {
  recursive: true,
  filter: (path) => statSync(path).isDirectory() || path.endsWith(".woff2"),
});
writeFileSync(
  `${out}/katex.css`,
  read("katex/dist/katex.min.css").replace(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, ""),
);

const bundled = Object.keys(metafile.inputs).map((path) => path.match(/node_modules\/((@[^/]+\/)?[^/]+)/)?.[1]);
const licences = [...new Set(["htmx.org", "katex", ...bundled.filter(Boolean)])]
  .sort()
  .map((name) => `${name} ${JSON.parse(read(`${name}/package.json`)).version}\n\n${read(`${name}/LICENSE`)}`);
writeFileSync(`${out}/LICENSES.txt`, licences.join(`\n${"-".repeat(79)}\n\n`));
