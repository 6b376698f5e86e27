// The script of frame.html, which talks only to its parent, and only at the origin in its address.
import { InforcePanel } from "./panel.js";
import { windowPort } from "./protocol.js";
import { serve } from "./serve.js";

Object.assign(document.body.style, { margin: "0", height: "100vh" });
try {
  const port = windowPort(() => parent, new URLSearchParams(location.search).get("origin") ?? "");
  serve(document.body.appendChild(new InforcePanel()), port);
} catch (error) {
  document.body.textContent = `Add ?origin= to this address. ${(error as Error).message}.`;
}
