// What Chromium has and TypeScript's DOM types lack.
interface Window {
  showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  FileSystemObserver?: new (
    hear: (records: FileSystemChangeRecord[]) => void,
  ) => {
    observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
    disconnect(): void;
  };
}

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

interface FileSystemChangeRecord {
  type: string;
  relativePathComponents: string[];
  relativePathMovedFrom: string[] | null;
}
