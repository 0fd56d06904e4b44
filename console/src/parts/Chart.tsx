import type { ReactNode } from "react";
import { count, time } from "./format.ts";

const WIDTH = 460;
const HEIGHT = 180;
const PLOT = { left: 62, right: WIDTH - 10, top: 18, bottom: HEIGHT - 26 };

const heightOf = (value: number, most: number) =>
  PLOT.bottom - (value / most) * (PLOT.bottom - PLOT.top);

function Figure(props: { title: string; summary: string; children: ReactNode }) {
  return (
    <figure className="chart">
      <figcaption>{props.title}</figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${props.title}: ${props.summary}`}
      >
        {props.children}
      </svg>
    </figure>
  );
}

interface LineProps {
  title: string;
  /** Times and values, oldest first. There are at least two. */
  points: [number, number][];
  spell: (value: number) => string;
}

/** A value that holds from each point until the next. */
export function StepChart({ title, points, spell }: LineProps) {
  const [start, first] = points[0]!;
  const [end, last] = points.at(-1)!;
  const most = Math.max(...points.map(([, value]) => value), 1);
  // The last value gets a stretch of its own, and a writer's clock may have gone back.
  const across = (when: number) =>
    PLOT.left +
    Math.min(Math.max((when - start) / (end - start || 1), 0), 1) * (PLOT.right - PLOT.left - 16);
  const steps = points.map(([when, value]) => `H${across(when)}V${heightOf(value, most)}`).join("");
  const line = `M${PLOT.left},${heightOf(first, most)}${steps}H${PLOT.right}`;
  return (
    <Figure
      title={title}
      summary={`from ${spell(first)} at ${time(start)} to ${spell(last)} at ${time(end)}`}
    >
      {(most > 2 ? [0, Math.round(most / 2), most] : [0, most]).map((value) => (
        <g key={value} transform={`translate(0 ${heightOf(value, most)})`}>
          <line x1={PLOT.left} x2={PLOT.right} />
          <text x={PLOT.left - 6} dy="4" textAnchor="end">
            {spell(value)}
          </text>
        </g>
      ))}
      <path className="area" d={`${line}V${PLOT.bottom}H${PLOT.left}Z`} />
      <path className="line" d={line} />
      <text x={PLOT.left} y={HEIGHT - 6}>
        {time(start)}
      </text>
      <text x={PLOT.right} y={HEIGHT - 6} textAnchor="end">
        {time(end)}
      </text>
    </Figure>
  );
}

export function BarChart({ title, bars }: { title: string; bars: [string, number][] }) {
  const most = Math.max(...bars.map(([, value]) => value), 1);
  const pitch = WIDTH / bars.length;
  const filled = bars.filter(([, value]) => value > 0).map(([name, value]) => `${value} ${name}`);
  return (
    <Figure title={title} summary={filled.join(", ")}>
      <line x2={WIDTH} y1={PLOT.bottom} y2={PLOT.bottom} />
      {bars.map(([name, value], index) => {
        const top = heightOf(value, most);
        return (
          <g key={name} transform={`translate(${(index + 0.5) * pitch})`} textAnchor="middle">
            <rect x={-pitch * 0.35} width={pitch * 0.7} y={top} height={PLOT.bottom - top} />
            <text y={top - 4}>{value > 0 && count(value)}</text>
            <text y={HEIGHT - 8}>{name}</text>
          </g>
        );
      })}
    </Figure>
  );
}
