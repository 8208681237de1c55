//! The overall picture of many messages. It counts what messages say, and never who sent them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::batch::Message;
use crate::{Reading, Role, Verdict};

/// All that a user can be shown, where `None` is an unsure result.
pub const SHOWN: [Option<Verdict>; 5] = [
    Some(Verdict::Conspiracy),
    Some(Verdict::Critical),
    None,
    Some(Verdict::Neither),
    Some(Verdict::UnsupportedLanguage),
];
pub const NAMED_ROLES: [Role; 3] = [Role::Agent, Role::Victim, Role::Campaigner];

const MOST_PERIODS: usize = 36;
const ARTICLES: [&str; 9] = ["the", "a", "an", "el", "la", "los", "las", "un", "una"];

/// In the order of [`SHOWN`].
pub type Counts = [usize; SHOWN.len()];

#[derive(Clone, Default)]
pub struct Summary {
    pub counts: Counts,
    pub model: String,
    by_day: BTreeMap<String, Counts>,
    /// How many messages name each, in the order of [`NAMED_ROLES`].
    names: [HashMap<String, usize>; 3],
}

impl Summary {
    pub fn add(&mut self, message: &Message, reading: &Reading) {
        let kind = SHOWN.iter().position(|&shown| shown == reading.shown()).unwrap_or_default();
        self.counts[kind] += 1;
        self.model.clone_from(&reading.model);
        if let Some(date) = &message.date {
            self.by_day.entry(date.clone()).or_default()[kind] += 1;
        }
        for (role, names) in NAMED_ROLES.iter().zip(&mut self.names).filter(|_| reading.verdict().is_oppositional()) {
            let own: BTreeSet<String> =
                reading.spans.iter().filter(|span| span.role == *role).map(|span| bare(&span.text)).collect();
            own.into_iter().filter(|name| !name.is_empty()).for_each(|name| *names.entry(name).or_default() += 1);
        }
    }

    /// By day, month or year: the finest that makes few enough periods. Periods with no message are left out.
    pub fn over_time(&self) -> BTreeMap<&str, Counts> {
        let by_prefix = |length: usize| {
            let mut periods: BTreeMap<&str, Counts> = BTreeMap::new();
            for (day, counts) in &self.by_day {
                let totals = periods.entry(day.get(..length).unwrap_or(day)).or_default();
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
            periods
        };
        ["YYYY-MM-DD", "YYYY-MM"]
            .map(str::len)
            .into_iter()
            .map(by_prefix)
            .find(|periods| periods.len() <= MOST_PERIODS)
            .unwrap_or_else(|| by_prefix(4))
    }

    /// For each of [`NAMED_ROLES`].
    pub fn most_named(&self, count: usize) -> [Vec<(&str, usize)>; 3] {
        self.names.each_ref().map(|names| {
            let mut ranked: Vec<(&str, usize)> = names.iter().map(|(name, &count)| (&**name, count)).collect();
            let order = |a: &(&str, usize), b: &(&str, usize)| b.1.cmp(&a.1).then(a.0.cmp(b.0));
            if ranked.len() > count {
                ranked.select_nth_unstable_by(count, order);
                ranked.truncate(count);
            }
            ranked.sort_by(order);
            ranked
        })
    }
}

/// So that "The Government" and "government" count as one.
fn bare(name: &str) -> String {
    name.to_lowercase().split_whitespace().skip_while(|word| ARTICLES.contains(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, Probabilities, Span};

    #[test]
    fn unsure_results_stand_apart_and_names_count_once_a_message() {
        let mut summary = Summary::default();
        for index in 0..40 {
            let agent = |text: &str| Span { role: Role::Agent, start: 0, end: 1, text: text.into(), score: 1.0 };
            let reading = Reading {
                language: Language::English,
                probabilities: Probabilities { conspiracy: 0.1, critical: 0.9, neither: 0.0 },
                unsure: index == 0,
                spans: vec![agent("The Council"), agent("council"), agent(&format!("owner {index}"))],
                model: "m".into(),
            };
            let date = Some(format!("2021-0{}-{:02}", 1 + index / 20, 1 + index % 20));
            summary.add(&Message { date, ..Message::default() }, &reading);
        }
        assert_eq!(summary.counts, [0, 39, 1, 0, 0]);
        assert_eq!(Vec::from_iter(summary.over_time()), [("2021-01", [0, 19, 1, 0, 0]), ("2021-02", [0, 20, 0, 0, 0])]);
        assert_eq!(summary.most_named(2)[0], [("council", 40), ("owner 0", 1)]);
    }
}
