//! A git directory: its index, shared index, references, pack index and pack, joined by `|SPLIT|`.
#![no_main]

use inforce_core::discovery::{Options, Scan};
use inforce_core::host::{Answer, DirEntry, EntryKind, Host, HostInfo, LinkView, Request, RevisionHost};
use pollster::block_on;

const SEPARATOR: &[u8] = b"|SPLIT|";
const FILES: [&str; 5] = ["/index", "/sharedindex", "/packed-refs", "/pack/p.idx", "/pack/p.pack"];

struct Git<'a>(Vec<&'a [u8]>);

impl Host for Git<'_> {
    fn info(&self) -> HostInfo {
        HostInfo { links: LinkView::Hidden, ..HostInfo::default() }
    }

    async fn answer(&self, requests: &[Request]) -> Vec<Answer> {
        let only = |name: &str| Answer::Entries(vec![DirEntry { name: name.into(), kind: EntryKind::File }]);
        let answer = |request: &Request| match request {
            Request::List(folder) => only(if folder.is_root() { ".git" } else { "p.idx" }),
            Request::Read { path, offset, length } => {
                match FILES.iter().zip(&self.0).find(|(name, _)| path.contains(*name)) {
                    Some((_, bytes)) => Answer::range_of(bytes, *offset, *length),
                    None => Answer::Cannot,
                }
            }
            Request::Link(_) => Answer::Cannot,
        };
        requests.iter().map(answer).collect()
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut parts, mut rest) = (Vec::new(), input);
    while let Some(end) = rest.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        parts.push(&rest[..end]);
        rest = &rest[end + SEPARATOR.len()..];
    }
    let git = Git([parts, vec![rest]].concat());
    let options = Options { findings: false, agents: Some(vec!["claude".into()]), ..Options::default() };
    block_on(async {
        if let Ok(mut scan) = Scan::open(&git).await {
            scan.audit(&git, &options).await;
        }
        if let Ok(commit) = RevisionHost::open(&git, "main~1").await {
            let _ = inforce_core::discovery::audit(&commit, &options).await;
        }
    });
});
