// One script is both the page and its worker.
import { startPage } from "./page";
import { serveScans } from "./scans";

if (typeof document === "undefined") serveScans();
else startPage((document.currentScript as HTMLScriptElement).src);
