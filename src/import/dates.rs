//! Reads dates as people and phones spell them. Only a whole file can show whether the day or the month comes first.

use std::sync::LazyLock;

use chrono::{DateTime, Days, NaiveDate};
use regex_lite::Regex;

use super::{DateOrder, Message, Skipped};

const MONTHS: [[&str; 2]; 12] = [
    ["jan", "ene"],
    ["feb", "feb"],
    ["mar", "mar"],
    ["apr", "abr"],
    ["may", "may"],
    ["jun", "jun"],
    ["jul", "jul"],
    ["aug", "ago"],
    ["sep", "set"],
    ["oct", "oct"],
    ["nov", "nov"],
    ["dec", "dic"],
];

/// A time of day, with any zone.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?(gmt|utc)?[+-]\d\d?(:?\d\d)?$| [+-]\d{4})?").expect("a valid pattern")
});

/// A date read day first, month first and year first. One that can be read only one way is the same in all three.
type Readings = [Option<NaiveDate>; 3];

/// Rewrites each date as `YYYY-MM-DD`, or removes it and gives the reason.
pub fn settle(messages: &mut [Message], order: Option<DateOrder>) -> Vec<Skipped> {
    let all: Vec<Readings> = messages.iter().filter_map(|message| message.date.as_deref()).map(readings).collect();
    let orders = order.map_or_else(|| likeliest_orders(&all), |order| vec![order as usize]);
    let dated = messages.iter_mut().filter(|message| message.date.is_some());
    let settle_one = |(message, readings): (&mut Message, Readings)| {
        let date = readings[orders[0]];
        let is_clear = orders.iter().all(|&order| readings[order] == date);
        message.date = date.filter(|_| is_clear).map(|date| date.to_string());
        message.date.is_none().then_some(if is_clear { Skipped::UnreadableDate } else { Skipped::AmbiguousDate })
    };
    dated.zip(all).filter_map(settle_one).collect()
}

/// The orders that read the most dates. Among those, one that puts a file of some length in sequence wins.
fn likeliest_orders(all: &[Readings]) -> Vec<usize> {
    const DAYS_TO_SHOW_A_SEQUENCE: usize = 6;
    let merit = |order: usize| {
        let mut dates: Vec<NaiveDate> = all.iter().filter_map(|readings| readings[order]).collect();
        let read = dates.len();
        dates.dedup();
        let in_sequence =
            dates.len() >= DAYS_TO_SHOW_A_SEQUENCE && (dates.is_sorted() || dates.iter().rev().is_sorted());
        // A two-digit year seldom comes first.
        (read, in_sequence, order < 2)
    };
    let merits = [0, 1, 2].map(merit);
    (0..3).filter(|&order| Some(&merits[order]) == merits.iter().max()).collect()
}

fn readings(spelled: &str) -> Readings {
    let lower = spelled.to_lowercase();
    let lower = TIME.replace_all(&lower, " ");
    let digits: Vec<&str> = lower.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let numbers: Vec<u32> = digits.iter().map(|run| run.parse().unwrap_or(u32::MAX)).collect();
    // A Spanish Tuesday starts with "mar" too, so the last name counts, and none does beside a whole numeric date.
    let month = (lower.rsplit(|c: char| !c.is_alphabetic()).filter(|_| numbers.len() < 3))
        .find_map(|word| (1..).zip(MONTHS).find(|(_, names)| names.iter().any(|name| word.starts_with(name))))
        .map(|(number, _)| number);
    let date = |year: u32, month, day| {
        let year = i32::try_from(if year < 100 { 2000 + year } else { year }).ok()?;
        NaiveDate::from_ymd_opt(year, month, day).filter(|_| (1900..2200).contains(&year))
    };
    let certain = match (&digits[..], &numbers[..], month) {
        ([unix], _, None) if matches!(unix.len(), 10 | 13) => {
            unix[..10].parse().ok().and_then(DateTime::from_timestamp_secs).map(|moment| moment.date_naive())
        }
        // Excel's count of days, from a cell that has lost its date format.
        (_, &[serial @ 20_000..80_000] | &[serial @ 20_000..80_000, _], None) => {
            NaiveDate::from_ymd_opt(1899, 12, 30).and_then(|epoch| epoch.checked_add_days(Days::new(serial.into())))
        }
        ([compact, ..], &[number, ..], None) if compact.len() == 8 => {
            date(number / 10_000, number / 100 % 100, number % 100)
        }
        (_, &[year @ 1900..2200, day, ..], Some(month)) => date(year, month, day),
        (_, &[day, year], Some(month)) => date(year, month, day),
        (_, &[year @ 1900..2200, month, day, ..], None) => date(year, month, day),
        (_, &[first, second, third, ..], None) => {
            return [date(third, second, first), date(third, first, second), date(first, second, third)];
        }
        _ => None,
    };
    [certain; 3]
}
