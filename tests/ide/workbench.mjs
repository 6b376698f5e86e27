// A real code-server on loopback with the .vsix installed, and ways to work in it.
import { execFileSync, spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { launch } from "../browser/chromium.mjs";
import { CHECKOUT, folder } from "../browser/project.mjs";

const VSIX = process.env.VSIX ?? join(CHECKOUT, "target/embed/inforce.vsix");
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.associations": { "*.tsx": "plaintext" },
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
};

/**
 * Opens `target`, a folder or a workspace file, which nobody has said that they trust.
 * The test's last screen is kept in target/ide/.
 */
export async function openWorkbench(t, target, settings = {}) {
  const home = folder({ "data/User/settings.json": JSON.stringify({ ...QUIET, ...settings }) });
  // Its launcher takes the first Node on the path, and needs the one beside it.
  const PATH = `${dirname(process.env.IDE)}:${process.env.PATH}`;
  // With no marketplace, it has nothing to ask the network.
  const env = { PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
  const places = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(process.env.IDE, [...places, "--install-extension", VSIX], { env });
  const options = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check".split(" ");
  const server = spawn(process.env.IDE, [...places, ...options], { env, detached: true });
  const browser = await launch();
  t.after(async () => {
    await browser
      .contexts()[0]
      ?.pages()[0]
      ?.screenshot({ path: join(CHECKOUT, `target/ide/${t.name}.png`) });
    await browser.close();
    process.kill(-server.pid);
  });
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  page.setDefaultTimeout(60_000);
  await page.goto(
    `${await address(server)}?${target.endsWith("-workspace") ? "workspace" : "folder"}=${target}`,
  );
  return new Workbench(page);
}

async function address(server) {
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const [, url] = line.match(/listening on (http\S+)/) ?? [];
    if (url) return server.stdout.resume() && url;
  }
  throw new Error("code-server did not start");
}

class Workbench {
  constructor(page) {
    this.page = page;
    this.status = page.locator('[id="inforce.inforce.inforce.cost"]');
    this.panel = page.frameLocator('iframe.webview[src*="inforce"]').frameLocator("#active-frame");
  }

  row(group, path) {
    return this.panel.getByRole("group", { name: group }).locator(".source", { hasText: path });
  }

  /** Types into the quick picker, and takes the first entry that has `label`. */
  async pick(typed, label) {
    await this.page.locator(".command-center-center").click();
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.choose(label);
  }

  choose(label) {
    return this.page.locator(".quick-input-list-entry", { hasText: label }).first().click();
  }

  command(name) {
    return this.pick(`>${name}`, name);
  }

  async open(path) {
    await this.pick(path, path.split("/").at(-1));
    await this.editor(path).waitFor();
  }

  editor(path) {
    return this.page.locator(`.monaco-editor[data-uri$="${path}"]`);
  }
}
