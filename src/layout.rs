//! Lays overlapping spans out for display: the text in pieces, and each span in a lane under it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Role, Span};

/// A role on a stretch of text, whether the model or a person put it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
    pub role: Role,
}

impl From<&Span> for Mark {
    fn from(span: &Span) -> Self {
        Self { start: span.start, end: span.end, role: span.role }
    }
}

impl Mark {
    pub fn overlaps(&self, place: &Range<usize>) -> bool {
        self.start < place.end && place.start < self.end
    }
}

/// A stretch of text in which no mark starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub start: usize,
    pub text: String,
    /// The marks over it, each with its lane.
    pub marks: Vec<(Mark, usize)>,
}

/// Characters that a role's name takes up. A shorter mark keeps its lane for that long, so names do not collide.
const NAME_WIDTH: usize = 9;

/// The pieces join up to exactly `text`. A mark keeps one lane, and shorter marks lie nearer the text.
pub fn pieces(text: &str, marks: &[Mark]) -> Vec<Piece> {
    let characters: Vec<char> = text.chars().collect();
    let mut by_length: Vec<Mark> =
        marks.iter().copied().filter(|m| m.start < m.end && m.end <= characters.len()).collect();
    by_length.sort_by_key(|mark| (mark.end - mark.start, *mark));
    let room = |mark: &Mark| mark.start..mark.end.max(mark.start + NAME_WIDTH);
    let mut placed: Vec<(Mark, usize)> = Vec::new();
    for mark in by_length {
        let collides = |other: &Mark| room(other).start < room(&mark).end && room(&mark).start < room(other).end;
        let taken: Vec<usize> = placed.iter().filter(|(other, _)| collides(other)).map(|&(_, lane)| lane).collect();
        placed.push((mark, (0..).find(|lane| !taken.contains(lane)).unwrap_or_default()));
    }
    let mut borders: Vec<usize> =
        placed.iter().flat_map(|(mark, _)| [mark.start, mark.end]).chain([0, characters.len()]).collect();
    borders.sort_unstable();
    borders.dedup();
    let piece = |place: Range<usize>| Piece {
        start: place.start,
        marks: placed.iter().copied().filter(|(mark, _)| mark.overlaps(&place)).collect(),
        text: characters[place].iter().collect(),
    };
    borders.windows(2).map(|pair| piece(pair[0]..pair[1])).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::check;

    #[test]
    fn pieces_spell_the_text_and_every_mark_in_lanes_of_their_own() {
        let marks = proptest::collection::vec((0..30usize, 1..12usize), 0..=Role::COUNT);
        check((r"(\PC|\n){0,40}", marks), |(text, places)| {
            let marks: Vec<Mark> = places
                .into_iter()
                .zip(Role::ALL)
                .map(|((start, length), role)| Mark { start, end: start + length, role })
                .collect();
            let pieces = pieces(&text, &marks);
            prop_assert_eq!(pieces.iter().map(|piece| &*piece.text).collect::<String>(), text.clone());
            for mark in marks.iter().filter(|mark| mark.end <= text.chars().count()) {
                let under = pieces.iter().filter(|piece| piece.marks.iter().any(|(over, _)| over == mark));
                let expected: String = text.chars().take(mark.end).skip(mark.start).collect();
                prop_assert_eq!(under.map(|piece| &*piece.text).collect::<String>(), expected);
            }
            for piece in &pieces {
                let lanes: std::collections::HashSet<_> = piece.marks.iter().map(|(_, lane)| lane).collect();
                prop_assert_eq!(lanes.len(), piece.marks.len());
            }
            Ok(())
        });
    }
}
