// The script of the panel's worker.
import { serveScans } from "../../glue/scans.js";

serveScans();
