//! Cuts a long message into overlapping windows that the encoder can read.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// The tokens that the encoder reads.
    pub tokens: Range<usize>,
    /// The tokens whose roles this window decides: those for which it has more context than its neighbours.
    pub owned: Range<usize>,
}

/// Covers `count` tokens with the fewest windows of equal length, where `size` includes the two enclosing tokens.
pub fn windows(count: usize, size: usize) -> Vec<Window> {
    let capacity = size - 2;
    if count <= capacity {
        return Vec::from_iter((count > 0).then_some(Window { tokens: 0..count, owned: 0..count }));
    }
    let overlap = capacity / 6;
    let total = (count - overlap).div_ceil(capacity - overlap);
    let start = |index: usize| (count - overlap) * index / total;
    let border = |index: usize| match index {
        0 => 0,
        _ if index == total => count,
        _ => start(index) + overlap / 2,
    };
    (0..total)
        .map(|index| Window {
            tokens: start(index)..start(index + 1) + overlap,
            owned: border(index)..border(index + 1),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::check;

    #[test]
    fn every_token_is_owned_once_by_a_window_that_reads_it() {
        check((0..3000usize, 16..300usize), |(count, size)| {
            let windows = windows(count, size);
            prop_assert!(windows.iter().flat_map(|window| window.owned.clone()).eq(0..count));
            for Window { tokens, owned } in &windows {
                prop_assert!(tokens.len() + 2 <= size && tokens.end <= count);
                prop_assert!(tokens.start <= owned.start && owned.end <= tokens.end);
            }
            prop_assert!(windows.windows(2).all(|pair| pair[1].tokens.start < pair[0].tokens.end));
            Ok(())
        });
    }
}
