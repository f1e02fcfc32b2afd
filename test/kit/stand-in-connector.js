export default globalThis.definedConnector;
