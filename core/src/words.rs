//! Every sentence about chains and verdicts, for the terminal and the viewer alike.
//! They hold users' paths as they are: pass them through [`visible`] before showing them.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use crate::ProjectPath;
use crate::agents::Evidence;
use crate::audit::HostNote;
use crate::chain::{Cut, Effect, HeaderFault, Meter, Reason, Unknown, When, Why};
use crate::inventory::{Gap, Kind, Unit};
use crate::limits::LIMITS;
use crate::views::diff::{Change, ChangeKind};
use crate::views::recheck::Cause;
use crate::views::verdict::Verdict;

pub const COUNTS_INSTRUCTIONS_ONLY: &str =
    "Counts project instructions only: no system prompt, tools, conversation or personal files.";
pub const WHAT_A_LINK_HOLDS: &str =
    "It holds paths, sizes, short checksums, globs and line numbers, and no instruction text.";

/// `12,345`
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `412`, `2.0k`, `11k`, `1.2M`
pub fn tokens(value: u64) -> String {
    match value {
        0..1_000 => value.to_string(),
        1_000..9_950 => format!("{}.{}k", (value + 50) / 1_000, (value + 50) / 100 % 10),
        9_950..999_500 => format!("{}k", (value + 500) / 1_000),
        _ => format!("{}.{}M", (value + 50_000) / 1_000_000, (value + 50_000) / 100_000 % 10),
    }
}

/// Reads an amount as people write it: `200000`, `200,000`, `200k`, `1.5M`.
pub fn amount(written: &str) -> Result<u64, String> {
    let text = written.to_lowercase().replace([' ', '_'], "");
    let (digits, unit) = match (text.strip_suffix('k'), text.strip_suffix('m')) {
        (Some(digits), _) => (digits, 1_000),
        (_, Some(digits)) => (digits, 1_000_000),
        _ => (text.as_str(), 1),
    };
    let (whole, fraction) = digits.split_once('.').filter(|_| unit > 1).unwrap_or((digits, ""));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let read = || {
        let scaled =
            format!("{}{fraction}", whole.replace(',', "")).parse::<u64>().ok()?.checked_mul(unit)?;
        Some(scaled / 10_u64.checked_pow(fraction.len() as u32)?).filter(|amount| is_grouped && *amount > 0)
    };
    read().ok_or_else(|| format!("`{written}` is not an amount such as 200000 or 200k"))
}

/// `+1,200`, `-30`, `0`
pub fn signed(value: i64) -> String {
    format!("{}{}", ["-", "", "+"][(value.signum() + 1) as usize], number(value.unsigned_abs()))
}

/// `1 file`, `2 files`
pub fn count(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(amount as u64), if amount == 1 { "" } else { "s" })
}

/// `the root`, `src/app/`
pub fn folder(path: &ProjectPath) -> String {
    if path.is_root() { "the root".into() } else { format!("{path}/") }
}

pub fn reasons(reasons: &[Reason]) -> String {
    reasons.iter().map(Reason::to_string).collect::<Vec<_>>().join("; ")
}

/// Characters that show as nothing, or that change the direction of what follows.
pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{3164}' | '\u{fe00}'..='\u{fe0d}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}' | '\u{e0100}'..='\u{e01ef}')
}

/// One line of text, with control and invisible characters spelt out as `<U+001B>`.
pub fn visible(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| (c.is_control() && c != '\t') || is_invisible(c);
    if !text.contains(hidden) {
        return text.into();
    }
    text.chars().map(|c| if hidden(c) { format!("<U+{:04X}>", u32::from(c)) } else { c.into() }).collect()
}

/// The same JSON, with what a terminal or a CI runner would act on or hide written as escapes.
pub fn inert_json(json: String) -> String {
    let json = if json.contains("##[") { json.replace("##[", "##\\u005b") } else { json };
    let hidden = |c: char| c >= '\u{7f}' && (c.is_control() || is_invisible(c));
    if json.is_ascii() || !json.contains(hidden) {
        return json;
    }
    let escaped = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    json.chars().map(|c| if hidden(c) { escaped(c) } else { String::from(c) }).collect()
}

/// Implements `Display` as a match whose arms are format strings.
macro_rules! sentences {
    ($subject:ty: $($pattern:pat $(if $guard:expr)? => ($($text:tt)+)),+ $(,)?) => {
        impl Display for $subject {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                match self {
                    $($pattern $(if $guard)? => write!(f, $($text)+)),+
                }
            }
        }
    };
}

sentences! { When:
    When::Launch => ("at launch"),
    When::Touch => ("after a read"),
    When::Request => ("on request"),
}

sentences! { Unit:
    Unit::Bytes => ("bytes"),
    Unit::Characters => ("characters"),
}

sentences! { Kind:
    Kind::Skill => ("skill"),
    Kind::Subagent => ("subagent"),
    Kind::Command => ("command"),
    Kind::Rule => ("rule"),
    Kind::Instructions => ("instructions"),
    Kind::Module => ("module"),
    Kind::Memory => ("memory"),
    Kind::Settings => ("settings"),
    Kind::Import => ("import"),
    Kind::Library => ("library rule"),
    Kind::Unsupported => ("unsupported"),
}

sentences! { Evidence:
    Evidence::Observed => ("observed"),
    Evidence::Source => ("source"),
    Evidence::Documented => ("documented"),
    Evidence::Unverified => ("unverified"),
}

sentences! { Why:
    Why::Named => ("found by its name"),
    Why::Fallback => ("stands in for a name that is not there"),
    Why::OnTheWay => ("on the way to the file that is read"),
    Why::Unconditional => ("always on: nothing limits it to some files"),
    Why::Matches { glob } => ("the file matches {glob}"),
    Why::Imported { by, line } => ("imported by {by}:{line}"),
    Why::Configured { by } => ("named in {by}"),
    Why::Listed => ("listed, without its body"),
    Why::ModelChooses => ("when the model asks for it"),
    Why::UserAsks => ("only when you name it"),
    Why::OwnPrompt => ("this subagent's own prompt"),
}

sentences! { Reason:
    Reason::Hidden { by } => ("hidden by {by}"),
    Reason::SameFile { as_path } => ("the same file is already sent as {as_path}"),
    Reason::SameText { as_path } => ("the same text is already sent as {as_path}"),
    Reason::SameName { as_path } => ("{as_path} has the same name and wins"),
    Reason::Blank => ("it has no text to send"),
    Reason::OverCap { cap, unit } => ("it does not fit the cap of {} {unit}", number((*cap).into())),
    Reason::AwaitsMatch { globs } => ("loads after a read of a file that matches {}", globs.join(", ")),
    Reason::AwaitsRead { folder: path } => ("loads after a read of a file in {}", folder(path)),
    Reason::OutOfReach { folder: path } => ("it belongs to {}, where the agent does not look from here", folder(path)),
    Reason::NeedsApproval { by: Some(by), line } => ("{by}:{} imports it from outside the start folder, which needs approval of external includes", line.unwrap_or(1)),
    Reason::NeedsApproval { .. } => ("it is linked from outside the start folder, which needs approval of external includes"),
    Reason::Excluded { by } => ("switched off by {by}"),
    Reason::ImportTooDeep { by, hops } => ("{by} imports it, but imports stop after {}", count(*hops as usize, "hop")),
    Reason::LinkNotFollowed => ("the agent does not follow this link"),
    Reason::Unread { cause } => ("{cause}"),
    Reason::WrongCase => ("its name has the wrong letter case"),
    Reason::WrongExtension => ("the agent does not take files with this ending here"),
    Reason::TooDeep => ("the agent does not look at this depth of the folder"),
    Reason::Header { fault } => ("{fault}"),
    Reason::AgentRule { rule } => ("{rule}"),
    Reason::NotImported => ("nothing that the agent loads here imports it"),
    Reason::NotLookedFor => ("the agent does not look for this file"),
}

sentences! { HeaderFault:
    HeaderFault::Missing => ("it has no header"),
    HeaderFault::Invalid => ("its header is not valid YAML, or a value in it has the wrong type"),
    HeaderFault::ByteOrderMark => ("three invisible bytes (a byte order mark) in front of `---` hide its header"),
    HeaderFault::NoName => ("its header has no `name`"),
    HeaderFault::BadName => ("the agent does not accept its `name`"),
    HeaderFault::NoDescription => ("its header has no `description`"),
    HeaderFault::LongDescription => ("its `description` is too long"),
    HeaderFault::NoMode => ("its header has no `trigger` that the agent knows"),
    HeaderFault::SwitchedOff => ("its header switches it off for this agent"),
}

sentences! { Gap:
    Gap::LinkLeavesRoot => ("a link that leaves the project; its target was not opened"),
    Gap::LinkDangles => ("a link to nothing; agents pass over it"),
    Gap::LinkLoops => ("a link that loops; agents pass over it"),
    Gap::LinkUnreadable => ("a link whose target could not be read"),
    Gap::Unreadable => ("it could not be read"),
    Gap::NameNotUtf8 => ("its name is not UTF-8, so it could not be read"),
    Gap::UnreadableFolder => ("a folder that could not be listed"),
    Gap::FolderNameNotUtf8 => ("a folder whose name is not UTF-8, so it could not be listed"),
    Gap::UnreadableSettings => ("settings that do not parse"),
    Gap::NotAFile => ("a pipe, socket or device; it was not opened"),
    Gap::TooLarge => ("larger than the {} MiB that inforce reads", LIMITS.file_bytes >> 20),
    Gap::TooManyPaths => ("the scan stopped at its limit on paths, or on names behind linked folders"),
    Gap::TooManySources => ("the scan stopped at its limit of {} sources", number(LIMITS.sources as u64)),
    Gap::TooMuchText => ("the scan had reached its limit of {} MiB of text", LIMITS.text_bytes >> 20),
    Gap::FolderTooDeep => ("a folder more than {} levels deep", LIMITS.folder_depth),
    Gap::HeaderPastLimit => ("its header is past inforce's limits on size, nesting or aliases"),
    Gap::TooManyPatterns => ("a glob's braces stand for more than {} patterns", number(LIMITS.brace_patterns as u64)),
    Gap::TooManyImports => ("it has more than the {} imports that inforce follows", number(LIMITS.imports_per_file as u64)),
    Gap::NestedRepository => ("a repository of its own; audit it separately"),
    Gap::EnteredRepository => ("a repository of its own, read only on the way to this folder"),
    Gap::Unsupported => ("it looks like instructions, but no agent that inforce knows reads it"),
}

sentences! { Unknown:
    Unknown::Outside { path, line: Some(line) } => ("{path}:{line} points outside the project"),
    Unknown::Outside { path, .. } => ("{path} points outside the project"),
    Unknown::Missing { path } => ("{path} names a file that the project does not have"),
    Unknown::ModuleText { path } => ("{path} is code: its text cannot be known without running it"),
    Unknown::Unsupported { path, key } => ("`{key}` in {path} is unsupported: files cannot resolve it"),
    Unknown::NotEstablished { what } => ("unknown for this agent: {what}"),
    Unknown::Unread { path, cause } => ("{path}: {cause}"),
    Unknown::ImportLimit { path } => ("{path} imports more than inforce follows"),
    Unknown::LinksNotVisible => ("links not visible: files may be missing from this chain; the CLI sees them"),
    Unknown::NotScanned => ("unknown: scan again, as this summary was made without this agent"),
}

sentences! { HostNote:
    HostNote::Provisional => ("Only tracked files have been seen so far."),
    HostNote::LinksNotVisible => ("Links are not visible here, and there is no git index to recover them from. The CLI sees them."),
    HostNote::UntrackedLinksNotVisible => ("Links are taken from git, as they were last staged. Untracked or changed links are not visible here; the CLI sees them."),
    HostNote::DamagedIndex => ("The git index is damaged or unreadable, so every file was treated as untracked."),
    HostNote::UnreadableIgnoreFile => ("A .gitignore could not be read, so what it ignores counts as part of the project."),
    HostNote::SparseCheckout => ("This is a sparse checkout. What it leaves out was not audited."),
    HostNote::OutsideNamesLeftOut => ("Names in this zip that are absolute or hold `..` were left out."),
    HostNote::LocalFilesLeftOut => ("This describes a clean clone. The working copy also has local files, so its chains may differ."),
}

sentences! { Cause:
    Cause::Edited => ("edited"),
    Cause::Added => ("added"),
    Cause::Removed => ("removed"),
    Cause::Retargeted => ("link retargeted"),
    Cause::SettingChanged => ("setting changed"),
    Cause::GlobRevived => ("a glob that named nothing now does"),
    Cause::CutMoved => ("line ends moved a cut"),
    Cause::LineEnds => ("line ends changed a chain"),
    Cause::Local => ("local file, not in the summary"),
    Cause::Declared => ("its manifest calls it stale"),
    Cause::Unread => ("could not be checked"),
}

sentences! { Verdict:
    Verdict::Ready { unseen: 0 } => ("ready: current"),
    Verdict::Ready { unseen } => ("ready: current, with {} inforce cannot see", count(*unseen, "thing")),
    Verdict::Snapshot { revision } => ("snapshot at {revision}, not checked"),
    Verdict::Provisional => ("still looking for untracked files"),
    Verdict::Unchecked => ("withheld until the files have been checked again"),
    Verdict::Stale { path, cause, revision } => ("withheld: {path} is stale ({cause}); this was true at {revision}"),
    Verdict::Revised => ("withheld: inforce now models this agent differently; scan again"),
    Verdict::Unread { unknown } => ("withheld: {unknown}"),
}

sentences! { Cut:
    Cut { line: Some(line), lost_bytes, .. } => ("cut at line {line}, loses {} bytes", number((*lost_bytes).into())),
    Cut { lost_bytes, .. } => ("cut, loses about {} bytes (the line needs the files)", number((*lost_bytes).into())),
}

sentences! { Effect:
    Effect::Cuts => ("the excess is cut"),
    Effect::Shortens => ("parts are shortened or dropped"),
    Effect::Warns => ("a warning; nothing is cut"),
    Effect::Unknown => ("what happens then is unknown"),
}

sentences! { Meter:
    Meter { label, used, limit, unit, effect, .. } if used > limit =>
        ("{label}: {} of {} {unit}, {} over ({effect})", number(*used), number(*limit), number(used - limit)),
    Meter { label, used, limit, unit, .. } =>
        ("{label}: {} of {} {unit}, {} left", number(*used), number(*limit), number(limit - used)),
}

sentences! { ChangeKind:
    ChangeKind::Gained => ("gained"),
    ChangeKind::Lost => ("lost"),
    ChangeKind::Changed => ("changed"),
    ChangeKind::Reordered => ("reordered"),
    ChangeKind::NewlyCut => ("newly cut"),
    ChangeKind::CutMoved => ("cut moved"),
    ChangeKind::NoLongerCut => ("no longer cut"),
}

/// Such as `listing at launch`, or `at launch, cut at line 12`.
pub fn change_detail(change: &Change) -> String {
    let listing = if change.sends == crate::chain::Sends::Listing { "listing " } else { "" };
    let line = change.line.map(|line| format!(", cut at line {line}")).unwrap_or_default();
    format!("{listing}{}{line}", change.when)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([number(2638), number(999), signed(-1200)], ["2,638", "999", "-1,200"]);
        assert_eq!(
            [tokens(999), tokens(1960), tokens(9960), tokens(1_240_000)],
            ["999", "2.0k", "10k", "1.2M"]
        );
    }

    #[test]
    fn amounts_are_read_as_written_or_refused() {
        assert_eq!(
            ["200,000", "200K", "1.5m"].map(|text| amount(text).unwrap()),
            [200_000, 200_000, 1_500_000]
        );
        assert!(["", "0", "1.5e5", "200.000", "1,5k", "-3"].iter().all(|text| amount(text).is_err()));
    }

    #[test]
    fn escapes_and_direction_marks_are_spelt_out() {
        assert_eq!(visible("a\u{1b}[2Jb\u{202e}\nя"), "a<U+001B>[2Jb<U+202E><U+000A>я");
        let name = "##[error]\u{9b}\u{202e}\u{e0041}";
        let json = inert_json(serde_json::to_string(name).unwrap());
        assert!(json.is_ascii() && !json.contains("##["));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
