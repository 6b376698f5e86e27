//! After a panic no more Rust can be trusted to run, so the hook itself tells whoever is waiting.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

type Hear = dyn Fn(&str);

/// Hears of panics for as long as it is kept.
pub type Witness = Rc<Hear>;

thread_local! {
    static WITNESSES: RefCell<Vec<Weak<Hear>>> = RefCell::default();
}

pub fn witness(hear: impl Fn(&str) + 'static) -> Witness {
    // Yew would replace a hook that was set in the usual way.
    yew::set_custom_panic_hook(Box::new(|info| {
        let message = info.to_string();
        gloo::console::error!(&message);
        WITNESSES.take().iter().filter_map(Weak::upgrade).for_each(|hear| hear(&message));
    }));
    let witness: Witness = Rc::new(hear);
    WITNESSES.with_borrow_mut(|all| {
        all.retain(|witness| witness.strong_count() > 0);
        all.push(Rc::downgrade(&witness));
    });
    witness
}

/// Replaces what is in `root`, without Yew.
pub fn show(root: &web_sys::Element, message: &str) {
    root.set_inner_html(
        "<div class=\"inforce\"><div class=\"empty\" role=\"alert\"><h1>inforce stopped on a bug of its own</h1>\
         <p>Your files are untouched. Reload to start again, and please report this:</p><pre></pre></div></div>",
    );
    if let Ok(Some(details)) = root.query_selector("pre") {
        details.set_text_content(Some(message));
    }
}
