import type { ReactNode } from "react";

/** Names and values, without those that have none. `large` suits a few figures. */
export function Facts({ of, large }: { of: Record<string, ReactNode>; large?: boolean }) {
  return (
    <dl className={large ? "figures" : "facts"}>
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

const TONES = {
  good: /^(done|succeeded|ok|enabled|on)$/,
  bad: /^(error|failed|denied)$/,
  busy: /ing$/,
};

export function State({ of }: { of: string }) {
  const word = of.toLowerCase().replace("_", " ");
  const tone = Object.entries(TONES).find(([, words]) => words.test(word))?.[0] ?? "";
  return <span className={`badge ${tone}`}>{word}</span>;
}
