import { QueryClient, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";

import { get, isRefusal, statusOf, withQuery } from "./http.ts";

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // The server may be on this machine, so the browser's idea of being online is no guide.
      networkMode: "always",
      staleTime: 1000,
      retry: (failures, error) => statusOf(error) === 503 && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
});

/** How often to ask again, in milliseconds, given the last reply. */
type Pace<T> = (reply: T | undefined) => number | false;

export function useGet<T>(url: string, pace?: Pace<T>) {
  return useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => get<T>(url, signal),
    refetchInterval: (query) =>
      pace && !isRefusal(query.state.error) ? pace(query.state.data) : false,
  });
}

/** How a listing is paged: its items, the parameter for a page's start, and the next one's value. */
export interface Paging<Page, Item> {
  items: (page: Page) => Item[];
  parameter: string;
  first?: string | number;
  next: (page: Page) => string | number | null | undefined;
}

export function googlePaging<Item>(key: string): Paging<Record<string, unknown>, Item> {
  return {
    items: (page) => (page[key] ?? []) as Item[],
    parameter: "pageToken",
    next: (page) => page.nextPageToken as string | undefined,
  };
}

export function icebergPaging<Item>(key: string): Paging<Record<string, unknown>, Item> {
  const next = (page: Record<string, unknown>) => page["next-page-token"] as string | null;
  return { ...googlePaging<Item>(key), first: "", next };
}

export function usePages<Page, Item>(url: string, paging: Paging<Page, Item>, pace?: number) {
  return useInfiniteQuery({
    queryKey: [url, "pages"],
    queryFn: ({ pageParam, signal }) =>
      get<Page>(withQuery(url, { [paging.parameter]: pageParam }), signal),
    initialPageParam: paging.first,
    getNextPageParam: (page) => paging.next(page),
    select: (data) => data.pages.flatMap(paging.items),
    refetchInterval: (query) => (pace && !isRefusal(query.state.error) ? pace : false),
  });
}

/** A change, after which all that is on the page is read again. */
export function useChange<Input = void, Output = unknown>(run: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: run, onSettled: () => void cache.invalidateQueries() });
}
