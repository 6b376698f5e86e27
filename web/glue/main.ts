// One script is both the page and its worker.
import { startPage } from "./page";
import { serveScans } from "./worker";

if (typeof document === "undefined") serveScans();
else startPage((document.currentScript as HTMLScriptElement).src);
