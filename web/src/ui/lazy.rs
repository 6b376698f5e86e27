//! A long list, of which only the chunks near the screen exist. Rows may have any height.

use std::ops::Range;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};
use yew::prelude::*;

const ROWS_PER_CHUNK: usize = 32;
const MARGIN: &str = "400px";

#[derive(Clone, PartialEq)]
pub struct Rows {
    pub count: usize,
    /// In pixels: a guess, for chunks that have not been seen yet.
    pub height: u32,
    pub draw: Callback<usize, Html>,
    /// A row that must exist wherever it is, to be focused or scrolled to.
    pub pinned: Option<usize>,
    /// The rows are `<tr>`s.
    pub in_table: bool,
}

impl Rows {
    pub fn new(count: usize, height: u32, draw: impl Fn(usize) -> Html + 'static) -> Self {
        Self { count, height, draw: draw.into(), pinned: None, in_table: false }
    }

    pub fn of<T: 'static>(items: Vec<T>, height: u32, draw: impl Fn(&T) -> Html + 'static) -> Self {
        Self::new(items.len(), height, move |position| draw(&items[position]))
    }

    pub fn table(self) -> Html {
        Self { in_table: true, ..self }.list()
    }

    pub fn list(self) -> Html {
        let chunk = |start: usize| html!(<Chunk rows={self.clone()} range={start..self.count.min(start + ROWS_PER_CHUNK)} />);
        (0..self.count).step_by(ROWS_PER_CHUNK).map(chunk).collect()
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    rows: Rows,
    range: Range<usize>,
}

#[component]
fn Chunk(Props { rows, range }: &Props) -> Html {
    let node = use_node_ref();
    let is_near = use_state_eq(|| false);
    let measured = use_mut_ref(|| None::<f64>);
    let is_first = range.start == 0;
    use_effect_with(is_first, {
        let (node, is_near, measured) = (node.clone(), is_near.setter(), measured.clone());
        move |is_first| {
            let watch = node.cast::<Element>().filter(|_| !is_first).and_then(|element| {
                Watch::new(&element, move |entry| {
                    *measured.borrow_mut() =
                        Some(entry.bounding_client_rect().height()).filter(|height| *height > 0.0);
                    is_near.set(entry.is_intersecting());
                })
            });
            move || drop(watch)
        }
    });
    let content = if is_first || *is_near || rows.pinned.is_some_and(|row| range.contains(&row)) {
        range.clone().map(|position| rows.draw.emit(position)).collect()
    } else {
        let height = measured.borrow().unwrap_or(range.len() as f64 * f64::from(rows.height));
        let spacer = html!(<svg class="spacer" height={height.to_string()} aria-hidden="true" />);
        if rows.in_table { html!(<tr aria-hidden="true"><td>{spacer}</td></tr>) } else { spacer }
    };
    html!(<@{if rows.in_table { "tbody" } else { "div" }} ref={node}>{content}</@>)
}

struct Watch {
    observer: IntersectionObserver,
    _callback: Closure<dyn Fn(Array)>,
}

impl Watch {
    fn new(element: &Element, hear: impl Fn(IntersectionObserverEntry) + 'static) -> Option<Self> {
        let callback =
            Closure::<dyn Fn(Array)>::new(move |entries: Array| hear(entries.at(-1).unchecked_into()));
        let options = IntersectionObserverInit::new();
        options.set_root_margin(MARGIN);
        // The same margin for the panes that scroll, in browsers that know it.
        js_sys::Reflect::set(&options, &"scrollMargin".into(), &MARGIN.into()).ok()?;
        let observer =
            IntersectionObserver::new_with_options(callback.as_ref().unchecked_ref(), &options).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
