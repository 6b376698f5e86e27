import {
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  type Disposable,
  Location,
  languages,
  Range,
  StatusBarAlignment,
  Uri,
  type WorkspaceFolder,
  window,
} from "vscode";
import type { AuditEvent } from "../../glue/types.js";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** What the panel found, in Problems and the status bar. */
export class Report implements Disposable {
  #problems = languages.createDiagnosticCollection("inforce");
  #status = window.createStatusBarItem("inforce.cost", StatusBarAlignment.Right);

  constructor() {
    this.#status.name = "inforce: launch cost";
    this.#status.command = "inforce.show";
    this.clear();
    this.#status.show();
  }

  show(root: WorkspaceFolder, { agentName, launchTokens, ready, findings }: AuditEvent): void {
    const cost = `${agentName}: ${COMPACT.format(launchTokens).toLowerCase()} tokens`;
    this.#status.text = ready ? `$(list-ordered) ${cost}` : `$(warning) ${cost}, not confirmed`;
    this.#status.tooltip = `${agentName} loads about ${launchTokens.toLocaleString("en")} tokens of ${root.name}'s instructions at launch.`;
    this.#problems.clear();
    this.#problems.set(findings.flatMap((finding) => problem(root, finding)));
  }

  clear(): void {
    this.#status.text = "$(list-ordered) inforce";
    this.#status.tooltip = "Show which instructions a coding agent loads";
    this.#problems.clear();
  }

  dispose(): void {
    this.#problems.dispose();
    this.#status.dispose();
  }
}

function problem(root: WorkspaceFolder, finding: AuditEvent["findings"][number]): [Uri, Diagnostic[]][] {
  const [main, ...others] = finding.locations.map(({ path, line }) => {
    const at = Math.max(0, line - 1);
    return new Location(Uri.joinPath(root.uri, path), new Range(at, 0, at, Number.MAX_SAFE_INTEGER));
  });
  if (!main) return [];
  const diagnostic = new Diagnostic(
    main.range,
    `${finding.message}\n${finding.fix}`,
    SEVERITIES[finding.severity],
  );
  diagnostic.source = "inforce";
  diagnostic.code = finding.id;
  diagnostic.relatedInformation = others.map((other) => new DiagnosticRelatedInformation(other, "Also here"));
  return [[main.uri, [diagnostic]]];
}
