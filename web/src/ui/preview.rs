//! The project's text as the model gets it.

use inforce_core::views::preview::{Block, Content, preview};
use inforce_core::words::number;
use yew::prelude::*;

use super::SceneProps;
use super::lazy::Rows;
use super::parts::{empty, meter, path, sheet, tag};
use super::source_text::{LINE_PIXELS, cut_rule, line_text};

/// Blocks are flattened to lines, so that one huge file is drawn lazily too.
enum Line {
    Head(Html),
    Sent(String),
    Lost(String),
}

fn loss(place: &str, bytes: u32, headings: &[String]) -> String {
    let lost =
        if headings.is_empty() { String::new() } else { format!(" Headings lost: {}.", headings.join(", ")) };
    format!("{place}: {} bytes never reach the model.{lost}", number(bytes.into()))
}

fn lines(block: Block) -> Vec<Line> {
    let head = html! {
        <div class="block-head">
            {path(&block.path)}{tag(&block.when.to_string())}
            {(block.depth > 0).then(|| tag("imported"))}{block.continued.then(|| tag("continued"))}
            {matches!(block.content, Content::Listing { .. }).then(|| tag("listing"))}
        </div>
    };
    let (head, text, line): (_, _, fn(String) -> Line) = match block.content {
        Content::Text { text } | Content::Listing { text } => (head, text, Line::Sent),
        Content::Unknown => (
            html!(<>{head}<p class="none">{"inforce cannot see this text."}</p></>),
            String::new(),
            Line::Sent,
        ),
        Content::Lost { text, bytes, headings } => {
            (cut_rule(loss("Cut here", bytes, &headings)), text, Line::Lost)
        }
    };
    std::iter::once(Line::Head(head)).chain(text.lines().map(String::from).map(line)).collect()
}

#[component]
pub fn Preview(SceneProps { scene }: &SceneProps) -> Html {
    let Some(blocks) = preview(&scene.audit, &scene.chain) else {
        return empty(
            "This needs the files",
            "A summary holds no text. Drop the project's folder here to read it.",
            html!(),
        );
    };
    if blocks.is_empty() {
        return empty("Nothing from this project", "Try another agent, start folder or file.", html!());
    }
    // A cut is at the end of a long text, so it is told at the top as well.
    let losses = blocks.iter().filter_map(|block| match &block.content {
        Content::Lost { bytes, headings, .. } => {
            Some(cut_rule(loss(&format!("`{}` is cut", block.path), *bytes, headings)))
        }
        _ => None,
    });
    let limits = scene.chain.meters.iter().map(meter).chain(losses).collect::<Html>();
    let rows = Rows::of(blocks.into_iter().flat_map(lines).collect(), LINE_PIXELS, |line| match line {
        Line::Head(head) => head.clone(),
        Line::Sent(text) => html!(<div class="line">{line_text(text)}</div>),
        Line::Lost(text) => html!(<div class="line is-lost"><span>{line_text(text)}</span></div>),
    });
    let lead = format!(
        "The project's text that {} sends, in load order. It is a preview, and is never stored.",
        scene.adapter.name
    );
    sheet("What the model sees", &lead, html!(<>{limits}<div class="prompt">{rows.list()}</div></>))
}
