//! The PAN task's own format, in which every text gets one of two classes and its spans.

use serde_json::{Value, json};

use crate::{Reading, Span};

pub fn record(id: &str, reading: &Reading) -> Value {
    let annotation = |span: &Span| json!({ "category": span.role, "start_char": span.start, "end_char": span.end, "span_text": span.text });
    let annotations: Vec<Value> = reading.spans.iter().map(annotation).collect();
    json!({ "id": id, "category": reading.probabilities.likelier_oppositional(), "annotations": annotations })
}
