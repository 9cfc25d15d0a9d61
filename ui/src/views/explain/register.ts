import { registerPlanTab, registerSlot } from "../../app/registry";
import { lazy } from "../../components";
import "./explain.css";
import { Hazards, HazardSummary } from "./Hazards";
import { Why, WhyThisStep } from "./Why";

const Alternatives = lazy(async () => (await import("./Alternatives")).Alternatives);

registerPlanTab({ id: "why", title: "Why", order: 4, component: Why });
registerPlanTab({ id: "alternatives", title: "Alternatives", order: 5, component: Alternatives });
registerPlanTab({ id: "hazards", title: "Hazards", order: 6, component: Hazards });
registerSlot("plan.step", WhyThisStep);
registerSlot("plan.step", HazardSummary);
registerSlot("plan.summary", HazardSummary);
