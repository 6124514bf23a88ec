// Each file of src/entries becomes a script of that name, beside the files of public.
import { cp, readdir, rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = "../hexflow/api/static";
await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: (await readdir("src/entries")).map((name) => `src/entries/${name}`),
  outdir,
  bundle: true,
  minify: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  legalComments: "linked",
  logLevel: "warning",
});
await cp("public", outdir, { recursive: true });
