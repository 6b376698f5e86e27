//! Refits the token estimate and measures its error against `o200k_base`.
//!
//!     cargo run --release --manifest-path tests/tokens/Cargo.toml -- FOLDER...
//!
//! Each folder is one source, such as a repository, and is searched for Markdown files. "Held out"
//! judges each source by weights fitted to all the others; "current" judges the weights in use.

#[path = "../../../core/src/text/tokens.rs"]
mod tokens;

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// In a shorter file, rounding and single words decide the relative error.
const MIN_TOKENS: usize = 100;

struct Sample<const N: usize> {
    source: usize,
    script: &'static str,
    counts: [u64; N],
    current: u32,
    truth: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if folders.len() < 2 {
        return Err("give two or more folders of Markdown files".into());
    }
    let vocabulary = tiktoken_rs::o200k_base()?;
    let mut seen = HashSet::new();
    let mut samples = Vec::new();
    for (source, folder) in folders.iter().enumerate() {
        for text in markdown(folder)? {
            let truth = vocabulary.encode_ordinary(&text).len();
            if truth >= MIN_TOKENS && seen.insert(text.clone()) {
                samples.push(Sample {
                    source,
                    script: script(&text),
                    counts: tokens::count(&text),
                    current: tokens::estimate(&text),
                    truth: truth as f64,
                });
            }
        }
    }
    let without: Vec<_> = (0..folders.len())
        .map(|source| fit(samples.iter().filter(|sample| sample.source != source)))
        .collect();
    report("held out", &samples, |s| {
        tokens::weigh(&s.counts, &without[s.source])
    });
    report("current", &samples, |s| s.current);
    println!("WEIGHTS = {:?}", fit(samples.iter()));
    Ok(())
}

/// The Markdown texts below `folder`, without byte order marks or carriage returns.
fn markdown(folder: &Path) -> io::Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() {
            texts.extend(markdown(&path)?);
        } else if kind.is_file() && path.extension().is_some_and(|e| e == "md" || e == "mdc") {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).replace(['\r', '\u{feff}'], ""));
        }
    }
    Ok(texts)
}

/// A text counts as Russian or Chinese when that script makes up a tenth of its bytes.
fn script(text: &str) -> &'static str {
    let common = |first: char, last: char| {
        let count = text.chars().filter(|c| (first..=last).contains(c)).count();
        count * first.len_utf8() * 10 >= text.len()
    };
    if common('А', 'я') {
        "Russian"
    } else if common('\u{4e00}', '\u{9fff}') {
        "Chinese"
    } else {
        "other"
    }
}

/// Non-negative least squares on the relative error, by coordinate descent.
fn fit<'a, const N: usize>(samples: impl Iterator<Item = &'a Sample<N>>) -> [u64; N] {
    let mut gram = [[0.0; N]; N];
    let mut target = [0.0; N];
    for sample in samples {
        let row = sample.counts.map(|count| count as f64 / sample.truth);
        for i in 0..N {
            target[i] += row[i];
            for j in 0..N {
                gram[i][j] += row[i] * row[j];
            }
        }
    }
    let mut weights = [0.0_f64; N];
    for _ in 0..20_000 {
        for i in (0..N).filter(|&i| gram[i][i] > 0.0) {
            let reached: f64 = gram[i].iter().zip(&weights).map(|(g, w)| g * w).sum();
            weights[i] = (weights[i] + (target[i] - reached) / gram[i][i]).max(0.0);
        }
    }
    weights.map(|weight| (weight * 1000.0).round() as u64)
}

fn report<const N: usize>(title: &str, samples: &[Sample<N>], guess: impl Fn(&Sample<N>) -> u32) {
    let mut groups: BTreeMap<&str, (Vec<f64>, HashSet<usize>)> = BTreeMap::new();
    for sample in samples {
        for name in ["all", sample.script] {
            let (errors, sources) = groups.entry(name).or_default();
            errors.push((f64::from(guess(sample)) / sample.truth - 1.0).abs() * 100.0);
            sources.insert(sample.source);
        }
    }
    println!("{title:<10} files sources  median     p95     max");
    for (name, (mut errors, sources)) in groups {
        errors.sort_by(f64::total_cmp);
        let (files, sources) = (errors.len(), sources.len());
        let [median, p95, max] = [50, 95, 100].map(|p| errors[(files * p).div_ceil(100) - 1]);
        println!("{name:<10} {files:>5} {sources:>7} {median:>6.1}% {p95:>6.1}% {max:>6.1}%");
    }
    println!();
}
