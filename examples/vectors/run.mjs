// node run.mjs VECTORS.json KERNEL.mjs, where the kernel is the module's default export.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [path, module] = process.argv.slice(2);
const file = JSON.parse(readFileSync(path, "utf8"));
const kernel = (await import(pathToFileURL(module))).default;

const cells = (cell, type) =>
  Array.isArray(cell) ? cell.map((each) => cells(each, type)) : type === "float" ? Number(cell) : cell;
const near = (got, value, tolerance) =>
  Array.isArray(value)
    ? got?.length === value.length && value.every((each, at) => near(got[at], each, tolerance[at]))
    : got === value || Object.is(got, Number(value)) || Math.abs(got - value) <= tolerance;

function passes({ inputs, types, repeats, refused, value, tolerance }) {
  const columns = file.arguments.map((name) => Array(repeats).fill(cells(inputs[name], types[name])).flat());
  try {
    const got = kernel(...columns);
    return !refused && near(got, value, tolerance);
  } catch {
    return refused;
  }
}

// This kernel takes no weights, options or 64-bit integers, and has conventions of its own.
const isPlain = ({ inputs, options, types }) =>
  Object.keys({ ...inputs, ...options }).length === file.arguments.length && !Object.values(types).includes("bigint");
const tried = file.vectors.filter((vector) => isPlain(vector) && !vector.convention);
const failed = tried.filter((vector) => !passes(vector));
for (const vector of failed) console.log(`FAIL ${vector.id}  Perhaps ${vector.exposes}`);
console.log(`${tried.length - failed.length} of ${tried.length} vectors pass.`);
process.exit(failed.length || !tried.length ? 1 : 0);
