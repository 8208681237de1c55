//! The message being read, kept in step with its result.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::web::page::model::Model;
use crate::{Analysis, check_length};

#[derive(Clone, PartialEq)]
pub struct Outcome {
    pub analysis: Analysis,
    pub backend: String,
}

/// Lives as long as the page, and is never stored.
#[derive(Clone, Copy)]
pub struct Desk {
    pub text: RwSignal<String>,
    /// Only ever the result of exactly the present text.
    pub outcome: Memo<Option<Outcome>>,
    pub kept: RwSignal<Option<Analysis>>,
}

impl Desk {
    pub fn new(model: Model) -> Self {
        let text = RwSignal::new(String::new());
        let latest = RwSignal::new(None::<Outcome>);
        let outcome = Memo::new(move |_| {
            let text = text.read();
            latest.read().as_ref().filter(|latest| latest.analysis.text == *text).cloned()
        });
        // One request at a time: what is typed meanwhile is analysed once, when it returns.
        let busy = RwSignal::new(false);
        Effect::new(move || {
            let message = text.get();
            let is_readable = !message.trim().is_empty() && check_length(&message).is_ok();
            if is_readable && model.is_ready() && !busy.get() && outcome.read().is_none() {
                busy.set(true);
                spawn_local(async move {
                    latest.set(
                        model.analyse(&message).await.map(|analysis| Outcome { analysis, backend: model.backend() }),
                    );
                    busy.set(false);
                });
            }
        });
        Self { text, outcome, kept: RwSignal::new(None) }
    }
}
