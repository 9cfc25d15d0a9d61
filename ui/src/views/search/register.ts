import { registerView } from "../../app/registry";
import { lazy } from "../../components";

registerView({
  id: "search",
  title: "Search",
  order: 3,
  component: lazy(async () => (await import("./Search")).Search),
});
