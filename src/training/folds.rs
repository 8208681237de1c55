//! Stratified folds for cross-validation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

#[derive(Clone, Copy)]
pub struct Fold {
    pub index: usize,
    pub count: usize,
}

/// The fold of each text. Texts with one key stay together, and each stratum is spread as evenly as that allows.
pub fn assign<S: Hash + Eq>(keys: &[u64], strata: &[S], count: usize) -> Vec<usize> {
    let mut groups: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    keys.iter().enumerate().for_each(|(text, &key)| groups.entry(key).or_default().push(text));
    let mut groups = Vec::from_iter(groups.into_values());
    // The small groups come last, to even out the large ones.
    groups.sort_by_key(|group| Reverse(group.len()));
    let (mut folds, mut totals) = (vec![0; keys.len()], vec![0; count]);
    let mut sizes: HashMap<(&S, usize), usize> = HashMap::new();
    for group in groups {
        let crowding = |&fold: &usize| {
            (group.iter().filter_map(|&text| sizes.get(&(&strata[text], fold))).sum::<usize>(), totals[fold])
        };
        let fold = (0..count).min_by_key(crowding).unwrap_or(0);
        totals[fold] += group.len();
        for text in group {
            folds[text] = fold;
            *sizes.entry((&strata[text], fold)).or_default() += 1;
        }
    }
    folds
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::check;

    #[test]
    fn lone_texts_spread_each_stratum_evenly() {
        check((vec(0..3u8, 0..60), 2..6usize), |(strata, count)| {
            let folds = assign(&Vec::from_iter(0..strata.len() as u64), &strata, count);
            for stratum in 0..3 {
                let size = |fold| folds.iter().zip(&strata).filter(|&own| own == (&fold, &stratum)).count();
                prop_assert!((0..count).map(size).max() <= (0..count).map(|fold| size(fold) + 1).min());
            }
            Ok(())
        });
    }

    #[test]
    fn a_group_is_never_split() {
        check(vec((0..12u64, 0..3u8), 0..60), |texts| {
            let (keys, strata): (Vec<_>, Vec<_>) = texts.into_iter().unzip();
            let folds = assign(&keys, &strata, 4);
            let fold_of: HashMap<_, _> = keys.iter().zip(&folds).collect();
            prop_assert!(keys.iter().zip(&folds).all(|(key, fold)| fold_of[key] == fold));
            Ok(())
        });
    }
}
