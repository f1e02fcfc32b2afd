import { defineConnector } from "rejoin";

function hangUp() {
  throw new Error("The line went dead");
}

export default defineConnector({
  objects: {
    person: { anchor: "id", list: () => [], create: hangUp, update: hangUp, delete: hangUp },
  },
});
