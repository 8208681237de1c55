//! Training, resuming and teaching.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Outcome;
use crate::workshop::{RECIPE, Workshop};

fn losses(log: &str) -> Vec<f32> {
    log.lines().filter_map(|line| line.split_once("loss ")?.1.split(',').next()?.parse().ok()).collect()
}

#[test]
fn the_loss_falls_and_the_exported_model_has_learned_both_tasks() {
    let workshop = Workshop::new();
    let Outcome { code, stderr, .. } = workshop.train(&[]);
    assert!(code == Some(0) && stderr.contains(" left") && stderr.contains("MCC"), "{stderr}");
    let losses = losses(&stderr);
    assert!(losses[losses.len() - 1] < losses[0] / 3.0, "{losses:?}");
    workshop.assert_learned();
}

#[test]
fn a_killed_run_resumes_to_the_same_model() {
    let workshop = Workshop::new();
    let mut child = workshop.command(&["--checkpoint-every", "0"]).stderr(Stdio::piped()).spawn().unwrap();
    // Closing its log stops it too, at its next line, however late the kill arrives.
    assert!(BufReader::new(child.stderr.take().unwrap()).lines().any(|line| line.unwrap().starts_with("step ")));
    child.kill().unwrap();
    child.wait().unwrap();

    let resumed = workshop.train(&[]);
    assert!(
        resumed.stderr.contains("Resuming after step") && !losses(&resumed.stderr).is_empty(),
        "{}",
        resumed.stderr
    );
    let model = workshop.model();
    assert!(!workshop.train(&["--restart"]).stderr.contains("Resuming"));
    assert!(workshop.model() == model);

    workshop.write("recipe.toml", RECIPE.replace("seed = 1", "seed = 2"));
    assert!(workshop.train(&[]).stderr.contains("comes from other settings or data"));
    assert!(workshop.train(&["--restart"]).code == Some(0) && workshop.model() != model);
}

#[test]
fn a_student_goes_on_from_one_run_and_learns_spans_from_a_teacher_alone() {
    let workshop = Workshop::new();
    assert_eq!(workshop.train(&[]).code, Some(0));
    let corpus = workshop.read("corpus.json");
    workshop.write("corpus.json", corpus.replace("annotations", "ignored"));
    workshop.write("recipe.toml", RECIPE.replace("name = \"tiny\"", "name = \"student\"\nteachers = [\"tiny\"]"));
    let from_scratch = workshop.train(&[]).stderr;
    workshop.assert_learned();

    for start in ["tiny", "tiny.model"] {
        let names = format!("name = \"later\"\nstart_from = {start:?}");
        workshop.write("recipe.toml", RECIPE.replace("name = \"tiny\"", &names));
        assert!(losses(&workshop.train(&["--restart"]).stderr)[0] < losses(&from_scratch)[0] / 3.0, "{start}");
    }
}

#[test]
fn bad_records_and_settings_are_named_before_training() {
    let workshop = Workshop::new();
    workshop.write("corpus.json", r#"[{"id": "a7", "text": "x", "category": "FAKE"}]"#);
    let outcome = workshop.train(&[]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains(r#"corpus.json: record 1 (id "a7"): category "FAKE""#));
    assert!(!workshop.path("cache").exists());

    for (from, to, message) in [
        ("weight_bits = 6", "weight_bits = 8", "weight_bits must be"),
        ("seed", "sead", "unknown field `sead`"),
        ("design = {", "design = { recurrent = true,", "a model file cannot hold this design"),
    ] {
        workshop.write("recipe.toml", RECIPE.replace(from, to));
        assert!(workshop.train(&[]).stderr.contains(message));
    }
}
