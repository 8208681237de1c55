//! Finds the texts that must stay on one side of any split.

use std::collections::HashMap;

use super::dataset::Text;
use crate::corpus::Record;
use crate::text::Word;

/// A random number for each text, shared by the texts of one group and by near-duplicates.
pub fn group_keys(texts: &[Text]) -> Vec<u64> {
    let signatures: Vec<_> = texts.iter().map(|text| signature(&text.words)).collect();
    let mut leaders: Vec<usize> = (0..texts.len()).collect();
    let find = |leaders: &[usize], mut text: usize| {
        while leaders[text] != text {
            text = leaders[text];
        }
        text
    };
    let (mut first_of_group, mut first_of_band) = (HashMap::new(), HashMap::new());
    for (index, (text, signature)) in texts.iter().zip(&signatures).enumerate() {
        let agreement = |other: usize| signature.iter().zip(&signatures[other]).filter(|(a, b)| a == b).count();
        let alike = signature.chunks(2).map(|band| *first_of_band.entry(band).or_insert(index));
        let grouped = text.record.group.iter().map(|group| *first_of_group.entry(group).or_insert(index));
        for other in alike.filter(|&other| 2 * agreement(other) >= signature.len()).chain(grouped) {
            let (own, other) = (find(&leaders, index), find(&leaders, other));
            leaders[own.max(other)] = own.min(other);
        }
    }
    let key = |Record { group, id, .. }: &Record| mix(crc32fast::hash(group.as_ref().unwrap_or(id).as_bytes()).into());
    (0..texts.len()).map(|index| key(&texts[find(&leaders, index)].record)).collect()
}

/// MinHash of three-word runs: two texts agree at about the share of runs that they have in common.
fn signature(words: &[Word]) -> [u64; 48] {
    let spelled: Vec<String> =
        words.iter().filter(|word| !word.is_sign()).map(|word| word.text.to_lowercase()).collect();
    let runs: Vec<u64> = spelled
        .windows(spelled.len().clamp(1, 3))
        .map(|run| crc32fast::hash(run.join(" ").as_bytes()).into())
        .collect();
    std::array::from_fn(|salt| runs.iter().map(|run| mix(run | (salt as u64) << 32)).min().unwrap_or(0))
}

/// SplitMix64's finaliser.
pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_and_near_duplicates_share_a_side() {
        let story =
            "the council closed the old library on the hill last week without asking any of the people who use it";
        let texts =
            [(story, None), ("a b c", Some("g")), (&format!("WOW: {story}!! share"), None), ("d e f", Some("g"))];
        let texts = texts.iter().enumerate().map(|(id, &(text, group))| {
            let fields = serde_json::json!({ "text": text, "category": "CRITICAL", "group": group });
            Text::new(Record::from_json(&id.to_string(), fields).unwrap(), 0)
        });
        let keys = group_keys(&texts.collect::<Vec<_>>());
        assert!(keys[0] == keys[2] && keys[1] == keys[3] && keys[0] != keys[1], "{keys:?}");
    }
}
