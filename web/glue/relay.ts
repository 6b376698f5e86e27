// A project's files as seen from another thread or page: what is asked, and how it is answered.
import type { ByteRange, Files, Listed } from "./types.js";

export type Request =
  { call: "list" | "link"; path: string } | { call: "read"; path: string; range?: ByteRange };

/** Null means "cannot". */
export type Answer = Listed[] | Uint8Array | string | null;

export type FilesInfo = Pick<Files, "name" | "links" | "partialListings">;

export function infoOf(files: Files): FilesInfo {
  const { name, partialListings, links = files.link ? "marked" : "unmarked" } = files;
  return { name, links, partialListings };
}

/** The far side's stand-in for the files. */
export function relayedFiles(info: FilesInfo, ask: (request: Request) => Promise<Answer>): Files {
  const answered = async <Result>(request: Request) =>
    ((await ask(request)) ?? Promise.reject()) as Promise<Result>;
  return {
    name: info.name,
    links: info.links ?? "unmarked",
    partialListings: info.partialListings,
    list: (path) => answered({ call: "list", path }),
    read: (path, range) => answered({ call: "read", path, range }),
    link: (path) => answered({ call: "link", path }),
  };
}

/** It shares nothing with what the host gave, so it can be cloned or transferred. */
export async function answer(files: Files | undefined, request: Request): Promise<Answer> {
  if (!files) return null;
  try {
    switch (request.call) {
      case "list":
        // Only these two keys: a host's own entries may hold what cannot be cloned.
        return (await files.list(request.path)).map(({ name, kind }) => ({
          name: text(name),
          kind: text(kind),
        }));
      case "read": {
        const content = await files.read(request.path, request.range);
        if (typeof content === "string") return content;
        // A view is cloned with its whole buffer, and Node's Buffer crosses a webview's boundary as JSON.
        return new Uint8Array(
          content.buffer.slice(content.byteOffset, content.byteOffset + content.byteLength),
        );
      }
      case "link":
        return text((await files.link?.(request.path)) as string);
    }
  } catch {
    return null;
  }
}

function text<Text extends string>(value: Text): Text {
  if (typeof value !== "string") throw new TypeError("not a string");
  return value;
}
