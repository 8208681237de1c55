//! A message with its roles drawn under it, each in a lane and with its name.

use std::cmp::Reverse;
use std::time::Duration;

use leptos::prelude::*;

use super::phrases::{role_name, t};
use crate::Role;
use crate::layout::{Mark, Piece, pieces};

/// A long message appears this many pieces at a time, so that no one task holds up the page.
const PIECES_A_TASK: usize = 120;

/// What the visitor has picked out.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    /// The other roles are hidden.
    pub role: RwSignal<Option<Role>>,
    pub mark: RwSignal<Option<Mark>>,
}

#[component]
pub fn Highlighted(text: String, marks: Vec<Mark>, #[prop(optional)] selection: Selection) -> impl IntoView {
    let mut pieces = pieces(&text, &marks);
    for piece in &mut pieces {
        piece.marks.sort_by_key(|&(mark, _)| (Reverse(mark.end - mark.start), mark));
    }
    let mut blocks: Vec<Vec<Piece>> = Vec::new();
    for piece in pieces {
        match blocks.last_mut() {
            Some(block) if block.len() < PIECES_A_TASK || !piece.marks.is_empty() => block.push(piece),
            _ => blocks.push(vec![piece]),
        }
    }
    let (total, shown) = (blocks.len(), RwSignal::new(1));
    Effect::new(move || {
        if shown.get() < total {
            set_timeout(move || _ = shown.try_update(|shown| *shown += 1), Duration::from_millis(20));
        }
    });
    // `translate` keeps a browser's translator from sending the message away.
    view! {
        <p class="message" translate="no" data-isolated=move || selection.role.get().map(Role::name)>
            <For each=move || 0..shown.get().min(total) key=|index| *index children=move |index| nest(&blocks[index], 0, selection.mark) />
        </p>
    }
}

/// One element a mark, the longer around the shorter. Only a mark that crosses another's edge is drawn in parts.
fn nest(pieces: &[Piece], depth: usize, found: RwSignal<Option<Mark>>) -> AnyView {
    let draw = |run: &[Piece]| {
        let Some(&(mark, lane)) = run[0].marks.get(depth) else {
            return run.iter().map(|piece| &*piece.text).collect::<String>().into_any();
        };
        let opens = run[0].start == mark.start;
        view! {
            <span
                class="mark"
                class:found=move || found.get() == Some(mark)
                tabindex=opens.then_some("-1")
                data-role=mark.role.name()
                data-name=move || opens.then(t(role_name(mark.role)))
                style=("--lane", lane.to_string())
            >
                <span>{nest(run, depth + 1, found)}</span>
            </span>
        }
        .into_any()
    };
    pieces.chunk_by(|a, b| a.marks.get(depth) == b.marks.get(depth)).map(draw).collect_view().into_any()
}
