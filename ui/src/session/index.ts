export * from "./played";
export * from "./playhead";
export * from "./store";
