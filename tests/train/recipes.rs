//! The published recipes as they stand in the repository, cross-validation, and the table of runs.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::run;
use crate::workshop::Workshop;

const TINY: &str = r#"
encoder = "encoder"
window = 32
validation_share = 0.2
learning = { tokens = 16_000, batch_tokens = 128, rate = 3e-3, head_rate = 5.0 }
export = { ngram_buckets = 512 }
"#;

/// The toy corpus as each file that the recipes read. Its elaborations give the class away, in other words.
fn workshop() -> Workshop {
    let workshop = Workshop::new();
    let mut records: Vec<Value> = serde_json::from_str(&workshop.read("corpus.json")).unwrap();
    let lines = |records: &[Value]| records.iter().map(|record| format!("{record}\n")).collect::<String>();
    let partial = |r: &Value| json!({ "id": r["id"], "text": r["text"], "conspiracy": r["category"] == "CONSPIRACY" });
    workshop.write("psycomark/train.jsonl", lines(&Vec::from_iter(records.iter().map(partial))));
    records.retain(|record| record["category"] != "NEITHER");
    workshop.write("pan/train_en.json", json!(records).to_string());
    for record in &mut records {
        record["intent"] = json!(if record["category"] == "CONSPIRACY" { "bake" } else { "bread" });
        record["argument_style"] = json!("often");
    }
    workshop.write("elaborated/train_en.jsonl", lines(&records));
    workshop.write("tiny.toml", TINY);
    workshop
}

/// Trains every recipe of a folder, and returns the table of their saved systems' scores on the elaborated corpus.
fn train_all(workshop: &Workshop, folder: &str) -> Vec<(String, [Option<f64>; 2])> {
    let recipes = Path::new(env!("CARGO_MANIFEST_DIR")).join("recipes").join(folder).read_dir().unwrap();
    let mut command = workshop.bare(&["--with", "tiny.toml", "--data", ".", "--cache", "cache"]);
    let outcome = run(command.args(recipes.map(|entry| entry.unwrap().path())), b"");
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    rows(&workshop.compare(&["--on", "elaborated/train_en.jsonl"]).stdout)
}

/// Each row's run, with its MCC and its published span-F1.
fn rows(table: &str) -> Vec<(String, [Option<f64>; 2])> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        (cells[1].to_string(), [4, 5].map(|column| cells[column].split_once(" (").map(|cell| cell.0.parse().unwrap())))
    };
    table.lines().skip(2).map(row).collect()
}

#[test]
fn every_published_recipe_learns_its_tasks_and_scores_after_reloading() {
    let workshop = workshop();
    let expected = [
        ("baseline-spans-tiny", [false, true]),
        ("baseline-verdicts-tiny", [true, false]),
        ("bigru-tiny", [true, true]),
        ("extra-corpus-tiny", [true, false]),
        ("ngrams-tiny", [true, false]),
        ("plotline-design-tiny", [true, true]),
        ("sentence-level-tiny", [false, true]),
        ("sigmoid-heads-tiny", [false, true]),
        ("social-media-tiny", [true, false]),
    ];
    for table in [train_all(&workshop, "published"), rows(&workshop.compare(&[]).stdout)] {
        let found = table.iter().map(|(run, scores)| (&**run, scores.map(|score| score.is_some())));
        assert_eq!(Vec::from_iter(found), expected);
        // The toy corpus has one of the six roles.
        let scores = table.iter().flat_map(|&(_, [mcc, span_f1])| [mcc, span_f1.map(|f1| f1 * 6.0)]);
        assert!(scores.flatten().all(|score| score > 0.9), "{table:?}");
    }
    let has_model_file = |run: &str| workshop.path(&format!("cache/runs/{run}/plotline.model")).exists();
    assert!(has_model_file("sigmoid-heads-tiny") && !has_model_file("bigru-tiny"));
}

#[test]
fn the_elaboration_recipes_read_what_they_say() {
    let workshop = workshop();
    let table = train_all(&workshop, "elaboration");
    assert!(table.len() == 3 && table.iter().all(|(_, [mcc, _])| mcc.unwrap() > 0.9), "{table:?}");

    let swapped = workshop.read("elaborated/train_en.jsonl").replace("\"bake\"", "\"swapped\"");
    workshop.write("misleading.jsonl", swapped.replace("\"bread\"", "\"bake\"").replace("swapped", "bread"));
    let misled = rows(&workshop.compare(&["--on", "misleading.jsonl"]).stdout);
    assert!(misled[0].1[0].unwrap() < -0.9 && misled[2].1[0].unwrap() > 0.9, "{misled:?}");

    for (run, code) in [("alone", 1), ("joined", 1), ("text", 0)] {
        let outcome = workshop.compare(&[&format!("elaboration-{run}-tiny"), "--on", "pan/train_en.json"]);
        assert_eq!((outcome.code, outcome.stderr.contains("has no elaboration")), (Some(code), code == 1));
    }
}

#[test]
fn cross_validation_scores_every_text_once_and_ships_nothing() {
    let workshop = Workshop::new();
    let outcome = workshop.train(&["--folds", "3"]);
    assert!(outcome.code == Some(0) && !workshop.path("tiny.model").exists(), "{}", outcome.stderr);
    let figures: Value = serde_json::from_str(&workshop.read("cache/runs/tiny-3-fold/validation.json")).unwrap();
    for fold in 0..3 {
        let conspiracies = &figures["folds"][fold]["{data}/corpus.json"]["verdicts"]["CONSPIRACY"]["texts"];
        assert!((24..=29).contains(&conspiracies.as_u64().unwrap()), "{conspiracies}");
    }
    let table = workshop.compare(&["tiny-3-fold"]).stdout;
    assert!(table.contains("| tiny-3-fold | corpus.json | 240 |") && rows(&table)[0].1[0] > Some(0.9), "{table}");
}

#[test]
fn the_shipped_recipes_and_the_small_budget_are_valid() {
    let recipes = Path::new(env!("CARGO_MANIFEST_DIR")).join("recipes");
    for recipe in ["1-first.toml", "2-teacher.toml", "3-distilled.toml", "4-edits.toml"] {
        let varied = plotline::training::Recipe::read(&recipes.join(recipe), Some(&recipes.join("budgets/small.toml")));
        assert!(varied.is_ok_and(|varied| varied.export.path.is_none() && varied.name.ends_with("-small")), "{recipe}");
    }
}
