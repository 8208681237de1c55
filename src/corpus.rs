//! Reads labelled texts and predictions: PAN's JSON list, or the same records as JSON Lines.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Role, Verdict, check_length};

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct CorpusError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error("not valid JSON: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error("it has no records")]
    Empty,
    #[error("record {position} (id {id:?}): {reason}")]
    Record { position: usize, id: String, reason: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub id: String,
    pub text: String,
    pub category: Verdict,
    /// The file says only that it is no conspiracy story. `category` is then criticism, and neither is as right.
    pub may_be_neither: bool,
    /// `None` when the spans are unknown.
    pub annotations: Option<Vec<Annotation>>,
    /// Records of one group stay on one side of the validation split.
    pub group: Option<String>,
    /// A finer class, such as `debunk`, by which `evaluate` breaks down its figures.
    pub kind: Option<String>,
    pub elaboration: Option<Elaboration>,
}

/// What a language model said about a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Elaboration {
    pub intent: String,
    pub argument_style: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub role: Role,
    pub place: Range<usize>,
}

impl Annotation {
    pub fn places(annotations: &[Self], role: Role) -> impl Iterator<Item = Range<usize>> {
        annotations.iter().filter(move |annotation| annotation.role == role).map(|annotation| annotation.place.clone())
    }
}

#[derive(Deserialize)]
struct Fields {
    #[serde(default)]
    text: String,
    category: Option<String>,
    conspiracy: Option<bool>,
    annotations: Option<Vec<AnnotationFields>>,
    group: Option<Value>,
    kind: Option<String>,
    intent: Option<String>,
    argument_style: Option<String>,
}

#[derive(Deserialize)]
struct AnnotationFields {
    category: String,
    start_char: usize,
    end_char: usize,
}

/// Reads records that must each have a text, with any spans inside it.
pub fn read_labelled(path: &Path) -> Result<Vec<Record>, CorpusError> {
    read(path, |record| {
        check_length(&record.text).map_err(|error| error.to_string())?;
        let length = record.text.chars().count();
        match record.annotations.iter().flatten().find(|annotation| annotation.place.end > length) {
            _ if record.text.trim().is_empty() => Err("it has no text".into()),
            Some(outside) => Err(format!("a span ends at {}, but the text has {length} characters", outside.place.end)),
            None => Ok(()),
        }
    })
}

/// Reads records that need no text.
pub fn read_predictions(path: &Path) -> Result<Vec<Record>, CorpusError> {
    read(path, |_| Ok(()))
}

/// The values of a JSON list, or of JSON Lines.
fn json_records(text: &str) -> serde_json::Result<Vec<Value>> {
    let mut records = Vec::new();
    for value in serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter() {
        match value? {
            Value::Array(list) => records.extend(list),
            record => records.push(record),
        }
    }
    Ok(records)
}

/// An id or a group, which files give as a string or a number.
fn label(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| value.as_number().map(ToString::to_string))
}

fn read(path: &Path, check: impl Fn(&Record) -> Result<(), String>) -> Result<Vec<Record>, CorpusError> {
    let attempt = || {
        let mut seen = HashSet::new();
        let mut records = Vec::new();
        for (position, value) in (1..).zip(json_records(&std::fs::read_to_string(path)?)?) {
            let id = label(&value["id"]).unwrap_or_default();
            let record = match &id {
                id if id.is_empty() => Err("it has no id".into()),
                id if !seen.insert(id.clone()) => Err("an earlier record has the same id".into()),
                id => Record::from_json(id, value).and_then(|record| check(&record).map(|()| record)),
            };
            records.push(record.map_err(|reason| Problem::Record { position, id, reason })?);
        }
        if records.is_empty() { Err(Problem::Empty) } else { Ok(records) }
    };
    attempt().map_err(|problem| CorpusError { path: path.into(), problem })
}

impl Record {
    pub fn is_right(&self, verdict: Verdict) -> bool {
        verdict == self.category || self.may_be_neither && verdict == Verdict::Neither
    }

    pub fn from_json(id: &str, value: Value) -> Result<Self, String> {
        let Fields { text, category, conspiracy, annotations, group, kind, intent, argument_style } =
            serde_json::from_value(value).map_err(|e| e.to_string())?;
        let annotation = |fields: AnnotationFields| {
            let role = named(&fields.category, &Role::ALL, Role::name)?;
            if fields.start_char > fields.end_char {
                return Err(format!("a span starts at {} but ends at {}", fields.start_char, fields.end_char));
            }
            Ok(Annotation { role, place: fields.start_char..fields.end_char })
        };
        // PAN marks a text that has no spans with one annotation of category X.
        let is_span = |fields: &AnnotationFields| !fields.category.eq_ignore_ascii_case("X");
        let annotations =
            annotations.map(|list| list.into_iter().filter(is_span).map(annotation).collect()).transpose()?;
        let (category, may_be_neither) = match (category, conspiracy) {
            (Some(name), _) => (named(&name, &Verdict::CLASSES, Verdict::name)?, false),
            (None, Some(true)) => (Verdict::Conspiracy, false),
            (None, Some(false)) => (Verdict::Critical, true),
            (None, None) => return Err("it has no category".into()),
        };
        let elaboration =
            intent.zip(argument_style).map(|(intent, argument_style)| Elaboration { intent, argument_style });
        let group = group.as_ref().and_then(label);
        Ok(Self { id: id.into(), text, category, may_be_neither, annotations, group, kind, elaboration })
    }

    pub fn to_json(&self) -> Value {
        let annotation = |Annotation { role, place }: &Annotation| json!({ "category": role, "start_char": place.start, "end_char": place.end });
        let fields = [
            ("id", json!(self.id)),
            ("text", json!(self.text)),
            if self.may_be_neither { ("conspiracy", json!(false)) } else { ("category", json!(self.category)) },
            ("annotations", json!(self.annotations.as_ref().map(|list| Vec::from_iter(list.iter().map(annotation))))),
            ("group", json!(self.group)),
            ("kind", json!(self.kind)),
            ("intent", json!(self.elaboration.as_ref().map(|said| &said.intent))),
            ("argument_style", json!(self.elaboration.as_ref().map(|said| &said.argument_style))),
        ];
        fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }
}

fn named<T: Copy>(name: &str, options: &[T], name_of: fn(T) -> &'static str) -> Result<T, String> {
    options.iter().copied().find(|&option| name.trim().eq_ignore_ascii_case(name_of(option))).ok_or_else(|| {
        let names: Vec<_> = options.iter().copied().map(name_of).collect();
        format!("category {name:?} is not one of {}", names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(contents: &str) -> Result<Vec<Record>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        read_labelled(file.path()).map_err(|error| error.problem.to_string())
    }

    #[test]
    fn official_fields_are_ignored_and_unknown_spans_differ_from_none() {
        let records = read_text(
            r#"[{"id": 1, "text": "él sí", "category": "CRITICAL", "spacy_tokens": "W10=", "annotations":
                 [{"category": "AGENT", "start_char": 3, "end_char": 5, "annotator": "gold_label"}]},
                {"id": "2", "text": "a", "category": "conspiracy", "annotations": [{"category": "X", "start_char": 0, "end_char": 1}]},
                {"id": "3", "text": "a", "category": "NEITHER"}]"#,
        )
        .unwrap();
        let annotations: Vec<_> = records.into_iter().map(|record| record.annotations).collect();
        assert_eq!(annotations, [Some(vec![Annotation { role: Role::Agent, place: 3..5 }]), Some(vec![]), None]);
    }

    #[test]
    fn records_are_written_as_they_were_read() {
        for fields in [
            json!({ "id": "1", "text": "a", "conspiracy": false, "group": "g", "intent": "b", "argument_style": "c" }),
            json!({ "id": "1", "text": "a", "category": "CRITICAL", "kind": "k",
                    "annotations": [{ "category": "NEGATIVE_EFFECT", "start_char": 0, "end_char": 1 }] }),
        ] {
            assert_eq!(read_text(&fields.to_string()).unwrap()[0].to_json(), fields);
        }
    }

    #[test]
    fn a_bad_record_is_named() {
        let span = |start, end| {
            format!(
                r#""text": "ab", "category": "CRITICAL", "annotations": [{{"category": "AGENT", "start_char": {start}, "end_char": {end}}}]"#
            )
        };
        for (fields, reason) in [
            (r#""text": "a", "category": "FAKE""#, r#"category "FAKE" is not one of CONSPIRACY, CRITICAL, NEITHER"#),
            (r#""category": "CRITICAL""#, "it has no text"),
            (r#""text": "a""#, "it has no category"),
            (&span(0, 3), "a span ends at 3, but the text has 2 characters"),
            (&span(2, 1), "a span starts at 2 but ends at 1"),
        ] {
            let lines =
                format!("{{\"id\": 1, \"text\": \"a\", \"category\": \"NEITHER\"}}\r\n\n{{\"id\": 7, {fields}}}");
            assert_eq!(read_text(&lines), Err(format!("record 2 (id \"7\"): {reason}")));
        }
    }
}
