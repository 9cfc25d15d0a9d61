// Components that the launch doesn't wait for.

import type { ComponentType } from "react";
import { useLoad } from "./useLoad";

/** Loads a component when it is first shown. React's own `lazy` holds back what it has loaded for 300 ms. */
export function lazy(load: () => Promise<ComponentType>): ComponentType {
  let Loaded: ComponentType | undefined;
  return function Lazy() {
    const { error } = useLoad(Loaded ? null : async () => void (Loaded = await load()), []);
    if (error) throw new Error(error);
    return Loaded && <Loaded />;
  };
}
