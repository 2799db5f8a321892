// Prints the credentials that @sap/xsenv finds for a filter, as an application would get them.
const xsenv = require("@sap/xsenv");

console.log(JSON.stringify(xsenv.serviceCredentials(JSON.parse(process.argv[2]))));
