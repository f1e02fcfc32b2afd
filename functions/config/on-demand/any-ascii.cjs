module.exports = require("any-ascii");
