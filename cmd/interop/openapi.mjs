// Checks the OpenAPI document on standard input, and prints what is wrong with it.
import { json } from "node:stream/consumers";
import { dereference, validate } from "@readme/openapi-parser";
import Ajv from "ajv/dist/2020.js";

const document = await json(process.stdin);
const { errors = [], warnings } = await validate(structuredClone(document));
const problems = [...errors, ...warnings].map((problem) => problem.message);

// OpenAPI 3.1's own schema does not look inside JSON Schemas, so each is compiled too.
const ajv = new Ajv({ strict: true, allowUnionTypes: true, validateFormats: false, code: { optimize: false } });
const schemas = new Set();
function compile(node, path) {
  for (const [key, value] of Object.entries(node)) {
    if (key !== "schema") {
      if (value && typeof value === "object") compile(value, `${path} ${key}`);
    } else if (!schemas.has(JSON.stringify(value))) {
      schemas.add(JSON.stringify(value));
      try {
        ajv.compile(value);
      } catch (error) {
        problems.push(`${path}: ${error.message}`);
      }
    }
  }
}
compile((await dereference(document)).paths, "paths");
console.log(JSON.stringify({ problems, schemas: schemas.size }));
