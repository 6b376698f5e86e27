//! The scanner's replies, in order. A large audit is read, staged and drawn in three tasks, so
//! that none of them holds the page up.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use gloo_timers::future::TimeoutFuture;
use yew::html::Scope;

use super::{App, Msg};
use crate::scanner::Reply;

const LARGE_BYTES: usize = 100_000;

#[derive(Clone)]
pub struct Inbox(UnboundedSender<(u32, String)>);

impl Inbox {
    pub fn new(scope: Scope<App>) -> Self {
        let (sender, mut replies) = unbounded::<(u32, String)>();
        wasm_bindgen_futures::spawn_local(async move {
            while let Some((round, json)) = replies.next().await {
                let reply =
                    serde_json::from_str(&json).unwrap_or_else(|error| Reply::Failed(error.to_string()));
                if json.len() > LARGE_BYTES && matches!(reply, Reply::Audited(_)) {
                    TimeoutFuture::new(0).await;
                    scope.send_message(Msg::Undrawn(Box::new(Msg::Replied(round, reply))));
                    TimeoutFuture::new(0).await;
                    scope.send_message(Msg::Draw);
                } else {
                    scope.send_message(Msg::Replied(round, reply));
                }
            }
        });
        Self(sender)
    }

    pub fn post(&self, round: u32, json: String) {
        self.0.unbounded_send((round, json)).ok();
    }

    /// Lets go of the viewer.
    pub fn close(&self) {
        self.0.close_channel();
    }
}
