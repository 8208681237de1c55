//! A printable report in one HTML file, which runs no script and loads nothing.

use std::io::{self, Write};

use super::charts::{charts, escaped};
use crate::batch::Message;
use crate::layout::{Mark, pieces};
use crate::summary::Summary;
use crate::wording::{FRAMING, Phrase, role_name, shown_name, tone};
use crate::{Analysis, Reading};

const STYLE: &str = concat!(
    include_str!("../../www/styles/theme.css"),
    include_str!("../../www/styles/charts.css"),
    include_str!("../../www/styles/report.css"),
);
const TITLE: Phrase = Phrase("Plotline report", "Informe de Plotline");
const MODEL: Phrase = Phrase("Model", "Modelo");
const MESSAGES: Phrase = Phrase("Messages", "Mensajes");

#[derive(Default)]
pub struct Report {
    summary: Summary,
    entries: String,
}

impl Report {
    pub fn add(&mut self, message: &Message, reading: &Reading, spanish: bool) {
        self.summary.add(message, reading);
        let Analysis { id, text, spans, date, sender, .. } = reading.present(message);
        let source = escaped(&Vec::from_iter([id].into_iter().chain(date).chain(sender)).join(" · "));
        let (tone, name) = (tone(reading.shown()), shown_name(reading.shown()).say(spanish));
        self.entries +=
            &format!(r#"<article><h3 data-tone="{tone}">{name} <small>{source}</small></h3><p translate="no">"#);
        for piece in pieces(&text, &Vec::from_iter(spans.iter().map(Mark::from))) {
            let mut html = escaped(&piece.text);
            for (mark, _) in &piece.marks {
                let label = if mark.start == piece.start {
                    format!("<b>{}</b>", role_name(mark.role).say(spanish))
                } else {
                    String::new()
                };
                html = format!(r#"<mark data-role="{}">{label}{html}</mark>"#, mark.role.name());
            }
            self.entries += &html;
        }
        self.entries += "</p></article>\n";
    }

    pub fn write(&self, output: &mut impl Write, spanish: bool) -> io::Result<()> {
        let [language, title, framing, model, messages] =
            [Phrase("en", "es"), TITLE, FRAMING, MODEL, MESSAGES].map(|phrase| phrase.say(spanish));
        writeln!(output, r#"<!doctype html><html lang="{language}"><meta charset="utf-8"><title>{title}</title>"#)?;
        writeln!(
            output,
            r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#
        )?;
        writeln!(
            output,
            r#"<meta name="viewport" content="width=device-width, initial-scale=1"><style>{STYLE}</style>"#
        )?;
        writeln!(output, "<main><h1>{title}</h1><p>{framing} {model}: {}.</p>", escaped(&self.summary.model))?;
        writeln!(output, r#"<div class="charts">{}</div><h2>{messages}</h2>"#, charts(&self.summary, spanish))?;
        writeln!(output, "{}</main></html>", self.entries)
    }
}
