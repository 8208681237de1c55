//! CSV that Excel opens as UTF-8, and in which no message can become a formula.

use std::io::{self, Write};

use super::harmless;
use crate::{Analysis, Role, Verdict};

pub fn header(output: &mut impl Write) -> io::Result<()> {
    let roles = Role::ALL.map(|role| role.name().to_lowercase()).join(",");
    write!(output, "\u{feff}id,text,language,verdict,unsure,conspiracy,critical,neither,{roles},model\r\n")
}

pub fn row(output: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let Analysis { id, text, language, verdict, unsure, probabilities, spans, model } = analysis;
    let probabilities = Verdict::CLASSES.map(|class| format!("{:.4}", probabilities.of(class))).join(",");
    let roles = Role::ALL.map(|role| {
        cell(&spans.iter().filter(|span| span.role == role).map(|span| &*span.text).collect::<Vec<_>>().join(" | "))
    });
    let (language, verdict, roles) = (language.code(), verdict.name(), roles.join(","));
    write!(
        output,
        "{},{},{language},{verdict},{unsure},{probabilities},{roles},{}\r\n",
        cell(id),
        cell(text),
        cell(model)
    )
}

fn cell(text: &str) -> String {
    let text = text.lines().map(harmless).collect::<Vec<_>>().join("\n");
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_quoted_and_never_formulas() {
        for (text, expected) in
            [("a,\"b\"\r\nc", "\"a,\"\"b\"\"\nc\""), ("=1+1", "\"'=1+1\""), ("\t@SUM(A1)", "\"' @SUM(A1)\"")]
        {
            assert_eq!(cell(text), expected);
        }
    }
}
