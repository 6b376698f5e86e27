/** Reports a folder's changes. Where it cannot be observed, coming back to the tab means "anything". */
export function watch(handle: FileSystemHandle | undefined, changed: (paths: string[]) => void): () => void {
  const stopped = new AbortController();
  const fallBack = () => addEventListener("focus", () => changed([]), { signal: stopped.signal });
  if (handle && window.FileSystemObserver) {
    const observer = new window.FileSystemObserver((records) => {
      if (records.some(({ type }) => type === "errored")) fallBack();
      const places = records.flatMap((record) => [
        record.relativePathComponents,
        record.relativePathMovedFrom,
      ]);
      const paths = new Set(places.flatMap((parts) => (parts ? [parts.join("/")] : [])));
      changed(paths.has("") ? [] : [...paths]);
    });
    observer.observe(handle, { recursive: true }).catch(fallBack);
    stopped.signal.onabort = () => observer.disconnect();
  } else {
    fallBack();
  }
  return () => stopped.abort();
}
