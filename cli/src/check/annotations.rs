//! Findings as the workflow commands of GitHub Actions, one for each place at fault.

use inforce_core::findings::{Finding, Severity};

use crate::output::inert;

pub fn lines(findings: &[Finding], with_notes: bool) -> String {
    let mut lines = String::new();
    for finding in findings.iter().filter(|finding| with_notes || finding.severity != Severity::Note) {
        let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
        let related = finding.locations.iter().filter(|place| place.related);
        let see: String = related.map(|place| format!(" See {}:{}.", place.path, place.line)).collect();
        let (title, message) = (property(&finding.id), data(&(super::sentence(finding) + &see)));
        for place in finding.faults() {
            let (file, line) = (property(&place.path), place.line);
            lines += &format!("::{level} file={file},line={line},title=inforce {title}::{message}\n");
        }
    }
    lines
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
