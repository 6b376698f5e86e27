//! Scrolls one list at a time. `scrollIntoView` would also move the frame, and an embedder's page.

use web_sys::Element;
use yew::NodeRef;

pub enum Align {
    /// As little as shows it, below a heading of this height that sticks to the top.
    Nearest {
        heading: f64,
    },
    UpperThird,
}

impl Align {
    pub const NEAREST: Self = Self::Nearest { heading: 0.0 };
}

/// Scrolls the `list` around the first `target` that is `within`. Both are selectors.
pub fn reveal(within: &NodeRef, list: &str, target: &str, align: Align) {
    let target = within.cast::<Element>().and_then(|within| within.query_selector(target).ok()?);
    let Some((list, target)) = target.and_then(|target| Some((target.closest(list).ok()??, target))) else {
        return;
    };
    let (shown, wanted) = (list.get_bounding_client_rect(), target.get_bounding_client_rect());
    let below_top = wanted.top() - shown.top();
    let distance = match align {
        Align::Nearest { heading } => (wanted.bottom() - shown.bottom()).max(0.0).min(below_top - heading),
        Align::UpperThird => below_top - shown.height() / 3.0,
    };
    list.scroll_by_with_x_and_y(0.0, distance);
}
