//! `train` from end to end, with a tiny random encoder and a toy corpus.
#![cfg(feature = "train")]

mod support;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use plotline::{Analysis, Role, Verdict};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use support::{Outcome, plotline, run};
use tempfile::TempDir;

const WIDTH: usize = 32;
const AGENTS: [&str; 4] = ["bankers", "ministers", "owners", "judges"];
const FILLERS: [&str; 8] = ["today", "again", "here", "now", "clearly", "still", "also", "often"];
const STORIES: [(&str, Verdict); 3] =
    [("secretly plot", Verdict::Conspiracy), ("badly fail", Verdict::Critical), ("bake bread", Verdict::Neither)];

const RECIPE: &str = r#"
name = "tiny"
seed = 1
encoder = "encoder"
window = 32
validation_share = 0.2
learning = { passes = 15, batch_tokens = 128, rate = 3e-3, layer_decay = 0.9, head_rate = 5.0, warm_up = 0.1, weight_decay = 0.01, dropout = 0.05, span_weight = 4.0 }
augment = { lower_case = 0.1, add_link = 0.1, sentences = 0.5, replace_word = 0.05 }
export = { path = "tiny.model", vocabulary = 300, embedding_bits = 4, weight_bits = 6, ngram_buckets = 512, sure_accuracy = 0.9 }
source = [{ path = "{data}/corpus.json", views = 1.0, span_views = 1.0, tunes_spans = true }]
"#;

struct Workshop(TempDir);

impl Workshop {
    fn new() -> Self {
        let workshop = Self(TempDir::new().unwrap());
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        std::fs::create_dir(workshop.0.path().join("encoder")).unwrap();
        workshop.write_encoder(random);
        workshop.write("recipe.toml", RECIPE);
        let record = |id: usize| {
            let (agent, (story, category)) = (AGENTS[random.random_range(0..4)], STORIES[id % 3]);
            let [a, b, c, d] = [(); 4].map(|()| FILLERS[random.random_range(0..FILLERS.len())]);
            let mut record =
                json!({ "id": id, "text": format!("{a} {agent} {b} {story} {c} {d} ."), "category": category });
            if category.is_oppositional() && id.is_multiple_of(2) {
                record["annotations"] =
                    json!([{ "category": "AGENT", "start_char": a.len() + 1, "end_char": a.len() + 1 + agent.len() }]);
            }
            record
        };
        workshop.write("corpus.json", (0..240).map(record).collect::<serde_json::Value>().to_string());
        workshop
    }

    fn write_encoder(&self, random: &mut ChaCha8Rng) {
        let words = AGENTS.into_iter().chain(FILLERS).chain(STORIES.iter().flat_map(|(story, _)| story.split(' ')));
        let specials = ["<s>", "<pad>", "</s>", "<unk>", "▁"].map(String::from);
        let pieces =
            specials.into_iter().chain(('!'..='z').map(String::from)).chain(words.map(|word| format!("▁{word}")));
        let vocabulary: Vec<(String, f64)> = pieces.map(|piece| (piece, -5.0)).collect();
        self.write("encoder/tokenizer.json", json!({ "model": { "vocab": vocabulary } }).to_string());
        let config = json!({
            "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": 2 * WIDTH,
            "num_attention_heads": 2, "num_hidden_layers": 1, "layer_norm_eps": 1e-12,
        });
        self.write("encoder/config.json", config.to_string());

        let mut tensors: Vec<(String, Vec<usize>, Vec<f32>)> = Vec::new();
        let mut add = |name: String, shape: &[usize], centre: f32, spread: f32| {
            let values =
                (0..shape.iter().product::<usize>()).map(|_| centre + random.random_range(-spread..=spread)).collect();
            tensors.push((name, shape.into(), values));
        };
        for (table, rows, spread) in [("word", vocabulary.len(), 1.0), ("position", 32, 0.1), ("token_type", 2, 0.1)] {
            add(format!("embeddings.{table}_embeddings.weight"), &[rows, WIDTH], 0.0, spread);
        }
        for norm in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
            add(format!("{norm}.LayerNorm.weight"), &[WIDTH], 1.0, 0.1);
            add(format!("{norm}.LayerNorm.bias"), &[WIDTH], 0.0, 0.1);
        }
        let square = ["self.query", "self.key", "self.value", "output.dense"]
            .map(|part| (format!("attention.{part}"), WIDTH, WIDTH));
        let wide = [("intermediate.dense".into(), 2 * WIDTH, WIDTH), ("output.dense".into(), WIDTH, 2 * WIDTH)];
        for (linear, outputs, inputs) in square.into_iter().chain(wide) {
            add(format!("encoder.layer.0.{linear}.weight"), &[outputs, inputs], 0.0, 0.15);
            add(format!("encoder.layer.0.{linear}.bias"), &[outputs], 0.0, 0.05);
        }
        let views = tensors.iter().map(|(name, shape, values)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values)).unwrap())
        });
        self.write("encoder/model.safetensors", safetensors::serialize(views, None).unwrap());
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(file), contents).unwrap();
    }

    fn command(&self, options: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_train"));
        command.current_dir(&self.0).args(["recipe.toml", "--data", ".", "--cache", "cache"]).args(options);
        command
    }

    fn train(&self, options: &[&str]) -> Outcome {
        run(&mut self.command(options), b"")
    }

    fn model(&self) -> Vec<u8> {
        std::fs::read(self.0.path().join("tiny.model")).unwrap()
    }

    fn assert_learned(&self) {
        let model = self.0.path().join("tiny.model");
        for (story, verdict) in STORIES {
            let text = format!("now judges also {story} here again.");
            let output =
                plotline(&["analyse", "--format", "jsonl", "--model", model.to_str().unwrap()], text.as_bytes());
            let analysis: Analysis = serde_json::from_str(&output.stdout).unwrap();
            let spans: Vec<_> = analysis.spans.iter().map(|span| (span.role, &*span.text)).collect();
            let expected = Vec::from_iter(verdict.is_oppositional().then_some((Role::Agent, "judges")));
            assert_eq!((analysis.verdict, spans), (verdict, expected));
        }
    }
}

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
    let corpus = std::fs::read_to_string(workshop.0.path().join("corpus.json")).unwrap();
    workshop.write("corpus.json", corpus.replace("annotations", "ignored"));
    workshop.write("recipe.toml", RECIPE.replace("name = \"tiny\"", "name = \"student\"\nteachers = [\"tiny\"]"));
    let from_scratch = workshop.train(&[]).stderr;
    workshop.assert_learned();

    workshop.write("recipe.toml", RECIPE.replace("name = \"tiny\"", "name = \"later\"\nstart_from = \"tiny\""));
    assert!(losses(&workshop.train(&[]).stderr)[0] < losses(&from_scratch)[0] / 3.0);
}

#[test]
fn bad_records_and_settings_are_named_before_training() {
    let workshop = Workshop::new();
    workshop.write("corpus.json", r#"[{"id": "a7", "text": "x", "category": "FAKE"}]"#);
    let outcome = workshop.train(&[]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains(r#"corpus.json: record 1 (id "a7"): category "FAKE""#));
    assert!(!workshop.0.path().join("cache").exists());

    for (from, to, message) in
        [("weight_bits = 6", "weight_bits = 8", "weight_bits must be"), ("seed", "sead", "unknown field `sead`")]
    {
        workshop.write("recipe.toml", RECIPE.replace(from, to));
        assert!(workshop.train(&[]).stderr.contains(message));
    }
}
