//! A summary as HTML pictures, which the page and the report both show. `www/styles/charts.css` styles them.

use crate::summary::{Counts, NAMED_ROLES, SHOWN, Summary};
use crate::wording::{Phrase, shown_name, tone};

const SHARES: Phrase = Phrase("How the messages are framed", "Cómo se plantean los mensajes");
const OVER_TIME: Phrase = Phrase("Over time", "A lo largo del tiempo");
const MOST_NAMED: [Phrase; 3] = [
    Phrase("Most named as agents", "Más citados como agentes"),
    Phrase("Most named as victims", "Más citados como víctimas"),
    Phrase("Most named as campaigners", "Más citados como activistas"),
];
const NAMES_A_ROLE: usize = 6;

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn charts(summary: &Summary, spanish: bool) -> String {
    let total: usize = summary.counts.iter().sum();
    let keys = SHOWN.iter().zip(summary.counts).filter(|&(_, count)| count > 0).map(|(&shown, count)| {
        let (name, percent) = (shown_name(shown).say(spanish), (200 * count + total) / (2 * total));
        format!(r#"<li data-tone="{}">{name} <strong>{count}</strong> ({percent}%)</li>"#, tone(shown))
    });
    let (title, whole) = (SHARES.say(spanish), stacked(&summary.counts, total, spanish));
    let mut html =
        format!(r#"<section><h3>{title}</h3>{whole}<ul class="keys">{}</ul></section>"#, String::from_iter(keys));

    let periods = summary.over_time();
    let busiest = periods.values().map(|counts| counts.iter().sum()).max().unwrap_or(0);
    if periods.len() > 1 {
        let rows =
            periods.iter().map(|(period, counts)| row(period, &stacked(counts, busiest, spanish), counts.iter().sum()));
        html += &format!(
            r#"<section><h3>{}</h3><ol class="bars periods">{}</ol></section>"#,
            OVER_TIME.say(spanish),
            String::from_iter(rows)
        );
    }

    html += r#"<div class="named">"#;
    for ((role, title), names) in NAMED_ROLES.iter().zip(MOST_NAMED).zip(summary.most_named(NAMES_A_ROLE)) {
        let Some(&(_, most)) = names.first() else { continue };
        let bar = |count: usize| {
            format!(r#"<svg aria-hidden="true"><rect width="{}%" height="100%"/></svg>"#, 100 * count / most)
        };
        let rows: String = names.iter().map(|&(name, count)| row(name, &bar(count), count)).collect();
        let (title, role) = (title.say(spanish), role.name());
        html += &format!(
            r#"<section><h3>{title}</h3><ol class="bars" translate="no" data-colour="{role}">{rows}</ol></section>"#
        );
    }
    html + "</div>"
}

fn row(label: &str, bar: &str, count: usize) -> String {
    format!("<li><span>{}</span>{bar}<span>{count}</span></li>", escaped(label))
}

/// A bar of each kind of result, on a scale where `full` fills the width.
fn stacked(counts: &Counts, full: usize, spanish: bool) -> String {
    let (mut start, mut parts, mut label) = (0.0, String::new(), Vec::new());
    for (&shown, &count) in SHOWN.iter().zip(counts).filter(|&(_, &count)| count > 0) {
        let width = 100.0 * count as f32 / full as f32;
        parts += &format!(r#"<rect data-tone="{}" x="{start:.2}%" width="{width:.2}%" height="100%"/>"#, tone(shown));
        label.push(format!("{}: {count}", shown_name(shown).say(spanish)));
        start += width;
    }
    format!(r#"<svg role="img" aria-label="{}">{parts}</svg>"#, label.join(", "))
}
