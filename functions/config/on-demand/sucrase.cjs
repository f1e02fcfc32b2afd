module.exports = require("sucrase");
