import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useRef } from "react";

import { get, isRefusal, path, send, withQuery } from "../api/http.ts";
import { type Listing, objectsPath } from "../buckets/storage.ts";
import { Empty, Loaded } from "../parts/Loaded.tsx";

// Of 256 KiB each.
const PARTS_SHOWN = 4;

interface Tail {
  parts: { name: string; generation: string; bytes: Blob }[];
  text: string;
  isCut: boolean;
  /** The output ends with an empty part. */
  isWhole: boolean;
}

/** Output is numbered objects, of which the last may grow. Only those that changed are read. */
async function readTail(uri: string, known: Tail | undefined, signal: AbortSignal): Promise<Tail> {
  const [, bucket = "", stem = ""] = /^gs:\/\/([^/]+)\/(.*)$/.exec(uri) ?? [];
  const objects = objectsPath(bucket);
  const { items = [] } = await get<Listing>(withQuery(objects, { prefix: `${stem}.` }), signal);
  const filled = items.filter(({ size }) => size !== "0");
  const parts = await Promise.all(
    filled.slice(-PARTS_SHOWN).map(async ({ name, generation }) => {
      const kept = known?.parts.find(
        (part) => part.name === name && part.generation === generation,
      );
      if (kept) return kept;
      const reply = await send(objects + path`/${name}?alt=media`, { signal });
      return { name, generation, bytes: await reply.blob() };
    }),
  );
  return {
    parts,
    text: await new Blob(parts.map(({ bytes }) => bytes)).text(),
    isCut: filled.length > PARTS_SHOWN,
    isWhole: filled.length < items.length,
  };
}

function Log({ text }: { text: string }) {
  const log = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={log}
      className="log"
      role="log"
      aria-label="Output"
      aria-live="off"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isFollowing.current = scrollTop + clientHeight > scrollHeight - 20;
      }}
    >
      {text}
    </pre>
  );
}

export function Output({ uri, hasEnded }: { uri: string; hasEnded: boolean }) {
  const tail = useQuery<Tail>({
    queryKey: ["output", uri, hasEnded],
    queryFn: ({ client, queryKey, signal }) => readTail(uri, client.getQueryData(queryKey), signal),
    placeholderData: (previous) => previous,
    refetchInterval: ({ state }) =>
      (hasEnded && !state.error) || isRefusal(state.error) || state.data?.isWhole ? false : 1000,
  });
  return (
    <Loaded query={tail}>
      {({ text, isCut }) => (
        <>
          {isCut && (
            <p className="quiet">
              This is its end. <code>tarn job output</code> prints all of it.
            </p>
          )}
          {text ? <Log text={text} /> : <Empty>{hasEnded ? "There was none." : "None yet."}</Empty>}
        </>
      )}
    </Loaded>
  );
}
