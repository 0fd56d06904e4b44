import { path } from "../api/http.ts";

export interface StoredObject {
  name: string;
  generation: string;
  size: string;
  updated: string;
}

export interface Listing {
  items?: StoredObject[];
  prefixes?: string[];
  nextPageToken?: string;
}

export const bucketPath = (bucket: string) => path`/storage/v1/b/${bucket}`;

export const objectsPath = (bucket: string) => `${bucketPath(bucket)}/o`;
