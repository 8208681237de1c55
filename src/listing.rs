//! A file's results as the page lists them: filtered, searched and sorted.

use crate::batch::Message;
use crate::{Reading, Verdict};

pub struct Row {
    pub message: Message,
    /// `None` until it has been read.
    pub reading: Option<Reading>,
    lower_case: String,
}

impl From<Message> for Row {
    fn from(message: Message) -> Self {
        Self { lower_case: message.text.to_lowercase(), message, reading: None }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    File,
    Newest,
    Likeliest(Verdict),
}

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub search: String,
    /// Keeps only one kind of result, where `Some(None)` is the unsure ones.
    pub shown: Option<Option<Verdict>>,
    pub order: Order,
}

impl Query {
    /// The indices of the rows that have been read and match.
    pub fn select(&self, rows: &[Row]) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        let key = |(index, row): (usize, &Row)| {
            let reading =
                row.reading.as_ref().filter(|reading| self.shown.is_none_or(|shown| shown == reading.shown()))?;
            let rank = match self.order {
                Order::File => 0,
                Order::Newest => row
                    .message
                    .date
                    .iter()
                    .flat_map(|date| date.bytes())
                    .fold(0, |rank, byte| rank << 4 | u64::from(byte & 15)),
                Order::Likeliest(verdict) => reading.probabilities.of(verdict).to_bits().into(),
            };
            row.lower_case.contains(&search).then_some((!rank, index))
        };
        // Plain numbers sort many times faster than rows that must be looked up.
        let mut keys: Vec<(u64, usize)> = rows.iter().enumerate().filter_map(key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(_, index)| index).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, Probabilities};

    #[test]
    fn rows_are_filtered_searched_and_sorted() {
        let row = |text: &str, date: &str, conspiracy: f32| Row {
            reading: Some(Reading {
                language: Language::English,
                probabilities: Probabilities { conspiracy, critical: 1.0 - conspiracy, neither: 0.0 },
                unsure: conspiracy == 0.6,
                spans: Vec::new(),
                model: String::new(),
            }),
            ..Message { text: text.into(), date: Some(date.into()), ..Message::default() }.into()
        };
        let rows = [
            row("ÉL", "2021-09-30", 0.1),
            row("él no", "2020-12-31", 0.9),
            row("x", "2021-10-01", 0.6),
            Message::default().into(),
        ];
        for (query, expected) in [
            (Query::default(), &[0, 1, 2][..]),
            (Query { search: " Él".into(), ..Query::default() }, &[0, 1]),
            (Query { shown: Some(Some(Verdict::Conspiracy)), ..Query::default() }, &[1]),
            (Query { shown: Some(None), ..Query::default() }, &[2]),
            (Query { order: Order::Newest, ..Query::default() }, &[2, 0, 1]),
            (Query { order: Order::Likeliest(Verdict::Conspiracy), ..Query::default() }, &[1, 2, 0]),
        ] {
            assert_eq!(query.select(&rows), expected);
        }
    }
}
