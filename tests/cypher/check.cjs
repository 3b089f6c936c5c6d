// Reads a JSON array of statements, and prints the errors that Neo4j's own checker finds in them.
const { isNotParamError, lintCypherQuery } = require("@neo4j-cypher/language-support");

const statements = JSON.parse(require("fs").readFileSync(0, "utf8"));
const errors = statements
  .flatMap((statement) => ["5", "25"].map((version) => `CYPHER ${version} ${statement}`))
  .flatMap((statement) => lintCypherQuery(statement, {}).diagnostics)
  .filter((each) => each.severity === 1 && isNotParamError(each));
console.log(JSON.stringify(errors.map((each) => each.message)));
