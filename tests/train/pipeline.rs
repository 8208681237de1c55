//! Training, resuming and teaching.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Outcome, plotline};
use crate::workshop::{RECIPE, Workshop};

fn losses(log: &str) -> Vec<f32> {
    log.lines().filter_map(|line| line.split_once("loss ")?.1.split(',').next()?.parse().ok()).collect()
}

/// The recipe under another name, with no n-grams, and with `source` in place of its source's views.
fn student(source: &str) -> String {
    let recipe = RECIPE.replace("name = \"tiny\"", "name = \"student\"").replace("ngrams = \"naive-bayes\"", "");
    recipe.replace("views = 1.0, span_views = 1.0", source)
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
    workshop.write("recipe.toml", student("teachers = [\"tiny\"], views = 1.0"));
    let from_scratch = workshop.train(&[]).stderr;
    workshop.assert_learned();

    for start in ["tiny", "tiny.model"] {
        let names = format!("name = \"later\"\nstart_from = {start:?}");
        workshop.write("recipe.toml", RECIPE.replace("name = \"tiny\"", &names));
        assert!(losses(&workshop.train(&["--restart"]).stderr)[0] < losses(&from_scratch)[0] / 3.0, "{start}");
    }
}

#[test]
fn collages_alone_teach_both_tasks() {
    let workshop = Workshop::new();
    assert_eq!(workshop.train(&[]).code, Some(0));
    workshop.write("recipe.toml", student("teachers = [\"tiny\"], views = 0.0, collages = 2.0"));
    assert_eq!(workshop.train(&[]).code, Some(0));
    for (story, category) in [("secretly plot", "CONSPIRACY"), ("badly fail", "CRITICAL")] {
        let arguments = ["analyse", "--format", "pan", "--model", &workshop.path("tiny.model").display().to_string()];
        let output = plotline(&arguments, format!("now judges also {story} here again.").as_bytes());
        let result = &serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()[0];
        assert_eq!(result["category"], category);
        assert_eq!(result["annotations"][0]["span_text"], "judges");
    }
}

#[test]
fn frozen_layers_stay_as_they_were_while_the_heads_learn() {
    let workshop = Workshop::new();
    let weights = |seed: &str, frozen: &str| {
        workshop.write("recipe.toml", RECIPE.replace("seed = 1", seed).replace("passes = 15", frozen));
        assert_eq!(workshop.train(&["--restart"]).code, Some(0));
        let bytes = std::fs::read(workshop.path("cache/runs/tiny/checkpoint.safetensors")).unwrap();
        let file = safetensors::SafeTensors::deserialize(&bytes).unwrap();
        // The layer's last part, and the heads.
        [5, 6].map(|part| file.tensor(&format!("weights.{part}.weight")).unwrap().data().to_vec())
    };
    let [layer, heads] = weights("seed = 1", "passes = 1, frozen_layers = 1");
    let [same_layer, other_heads] = weights("seed = 2", "passes = 1, frozen_layers = 1");
    assert!(layer == same_layer && heads != other_heads);
    assert!(layer != weights("seed = 1", "passes = 1")[0]);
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
        ("tunes_spans", "collages = 1.0, tunes_spans", "collages need teachers"),
        ("seed", "sead", "unknown field `sead`"),
        ("design = {", "design = { recurrent = true,", "a model file cannot hold this design"),
    ] {
        workshop.write("recipe.toml", RECIPE.replace(from, to));
        assert!(workshop.train(&[]).stderr.contains(message));
    }
}
