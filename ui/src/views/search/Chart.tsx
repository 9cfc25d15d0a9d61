// The estimate h of each recorded node, in the order in which the search reached them.

import type { SearchPoint } from "../../bindings";
import { amount, duration, Pane } from "../../components";

interface Props {
  points: SearchPoint[];
  selected: number | null;
  onSelect: (index: number) => void;
}

/** Steps and costs aren't one scale, so the search for any plan and the search for a proof each get a plot. */
export function Chart({ points, selected, onSelect }: Props) {
  const numbered = points
    .map((point, index) => ({ ...point, index }))
    .filter(({ h, dead_end }) => h !== null || dead_end);
  const plots = [false, true]
    .map((proving) => numbered.filter((point) => point.proving === proving))
    .filter((plot) => plot.length > 0);
  return (
    <Pane title="h over time">
      <div className="plots">
        {plots.map((plot) => {
          const [from, to] = [
            plot.reduce((ms, point) => Math.min(ms, point.ms), Infinity),
            plot.reduce((ms, point) => Math.max(ms, point.ms), 0),
          ];
          const top = plot.reduce((most, { h }) => Math.max(most, h ?? 0), 1);
          const title = plot[0]?.proving ? "Proving the cheapest: h as a cost" : "Finding any plan: h in steps";
          return (
            <figure key={title} className="plot muted">
              <span className="top-value">{amount(top)}</span>
              <span className="zero">0</span>
              <svg role="img" aria-label={title}>
                {plot.map(({ index, h, ms, on_plan, label }) => {
                  const [x, y] = [
                    `${to > from ? (100 * (ms - from)) / (to - from) : 50}%`,
                    `${100 - (100 * (h ?? top)) / top}%`,
                  ];
                  const shared = { onClick: () => onSelect(index), "data-selected": index === selected };
                  return h === null ? (
                    <text key={index} x={x} y={y} dy={4} {...shared}>
                      ×
                    </text>
                  ) : (
                    <circle
                      key={index}
                      cx={x}
                      cy={y}
                      r={index === selected ? 5 : on_plan ? 3.5 : 2.2}
                      data-on-plan={on_plan}
                      {...shared}
                    >
                      <title>{label}</title>
                    </circle>
                  );
                })}
              </svg>
              <figcaption className="row">
                <span>{duration(from)}</span>
                <span className="clip">{title}</span>
                <span>{duration(to)}</span>
              </figcaption>
            </figure>
          );
        })}
      </div>
    </Pane>
  );
}
