//! Findings of small trees, in a form that a test can state in one line.

use crate::testing::audit;

/// Such as `warning missing a.md:3 (b.md:1)`, with related places in brackets.
pub(super) fn found(id: &str, files: &[(&str, &str)]) -> Vec<String> {
    let findings = audit(files).findings.into_iter().filter(|finding| finding.id == id);
    let describe = |finding: super::Finding| {
        let explanation = finding.explain();
        assert!(explanation.message.ends_with('.') && explanation.fix.ends_with('.'), "{explanation:?}");
        let places = finding.locations.iter().map(|place| match place.related {
            true => format!("({}:{})", place.path, place.line),
            false => format!("{}:{}", place.path, place.line),
        });
        let head = [finding.severity.name().to_owned(), finding.cause.clone()];
        head.into_iter().chain(places).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    findings.map(describe).collect()
}

#[track_caller]
pub(super) fn quiet(id: &str, files: &[(&str, &str)]) {
    assert_eq!(found(id, files), [""; 0], "{files:?}");
}

/// Distinct lines of 40 bytes each.
pub(super) fn prose(topic: &str, lines: usize) -> String {
    (0..lines).map(|number| format!("{:.<39}\n", format!("Fact {number} on {topic}"))).collect()
}
