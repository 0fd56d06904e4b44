import { useSyncExternalStore } from "react";

export interface Signal<T> {
  get: () => T;
  set: (value: T) => void;
  subscribe: (listener: () => void) => () => void;
}

/** A value outside React that components can follow. */
export function signal<T>(value: T): Signal<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      if (next === value) return;
      value = next;
      listeners.forEach((listener) => listener());
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** One that the browser keeps, and shares between its tabs. */
export function storedSignal(key: string): Signal<string | null> {
  const kept = signal(localStorage.getItem(key));
  addEventListener("storage", () => kept.set(localStorage.getItem(key)));
  return {
    ...kept,
    set(value) {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      kept.set(value);
    },
  };
}

export const useSignal = <T>(source: Signal<T>) =>
  useSyncExternalStore(source.subscribe, source.get);
