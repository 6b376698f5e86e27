//! A source's text, with the lines of its findings marked and its cut drawn.

use std::collections::BTreeMap;

use inforce_core::ProjectPath;
use inforce_core::words::{is_invisible, visible};
use yew::prelude::*;

use super::lazy::Rows;
use super::parts::{Icon, icon, sentence, tone};
use super::scroll::{Align, reveal};
use crate::app::{Scene, Shared};

pub const LINE_PIXELS: u32 = 19;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Shared<Scene>,
    pub path: ProjectPath,
    pub real: ProjectPath,
    pub line: Option<u32>,
}

/// One line, with each character that would not show spelt out and marked.
pub fn line_text(line: &str) -> Html {
    let is_hidden = |c: char| is_invisible(c) || (c.is_control() && c != '\t');
    let piece = |piece: &str| match piece.char_indices().next_back().filter(|(_, last)| is_hidden(*last)) {
        Some((at, _)) => html!(<>{&piece[..at]}<mark>{visible(&piece[at..]).as_ref()}</mark></>),
        None => Html::from(piece),
    };
    line.split_inclusive(is_hidden).map(piece).collect()
}

pub fn cut_rule(text: impl ToString) -> Html {
    html!(<div class="cut-rule">{icon(Icon::Cut)}<span>{sentence(text)}</span></div>)
}

#[component]
pub fn SourceText(Props { scene, path, real, line }: &Props) -> Html {
    let text = scene.audit.texts.get(real).cloned();
    let lines = use_memo(text.clone(), |text| {
        text.iter().flat_map(|text| text.lines()).map(String::from).collect::<Vec<_>>()
    });
    let cut = scene.chain.entries.iter().filter(|entry| entry.is(path)).find_map(|entry| entry.cut_at);
    let mut marks = BTreeMap::new();
    for finding in scene.findings_at(path, Some(real)) {
        for place in finding.locations.iter().filter(|place| place.path == *path || place.path == *real) {
            marks.entry(place.line).or_insert(tone(finding.severity).0);
        }
    }
    let target = line.or(cut.and_then(|cut| cut.line)).or(marks.keys().next().copied());
    let node = use_node_ref();
    use_effect_with((target, node.clone()), |(_, node)| {
        reveal(node, ".text-lines", ".is-target", Align::UpperThird)
    });
    if text.is_none() {
        let why = if scene.audit.has_files {
            "This file's text is not shown."
        } else {
            "The text needs the files: a summary holds none."
        };
        return html!(<p class="none">{why}</p>);
    }
    let rows = Rows::new(lines.len(), LINE_PIXELS, move |at| {
        let number = at as u32 + 1;
        let cut_line = cut.and_then(|cut| cut.line);
        let class = classes!(
            "line",
            marks.get(&number).copied(),
            cut_line.is_some_and(|line| number > line).then_some("is-lost"),
            (target == Some(number)).then_some("is-target"),
        );
        html! {
            <>
                <div {class}><span class="line-number">{number}</span><span>{line_text(&lines[at])}</span></div>
                {cut.filter(|_| cut_line == Some(number)).map(cut_rule)}
            </>
        }
    });
    html! {
        <div class="text-lines" role="region" aria-label="Text" tabindex="0" ref={node}>
            {Rows { pinned: target.map(|line| line.saturating_sub(1) as usize), ..rows }.list()}
        </div>
    }
}
