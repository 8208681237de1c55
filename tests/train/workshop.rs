//! A folder with a tiny random encoder, a toy corpus and a recipe.

use std::path::PathBuf;
use std::process::Command;

use plotline::{Analysis, Role, Verdict};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Outcome, plotline, run};

const WIDTH: usize = 32;
const AGENTS: [&str; 4] = ["bankers", "ministers", "owners", "judges"];
const FILLERS: [&str; 8] = ["today", "again", "here", "now", "clearly", "still", "also", "often"];
const STORIES: [(&str, Verdict); 3] =
    [("secretly plot", Verdict::Conspiracy), ("badly fail", Verdict::Critical), ("bake bread", Verdict::Neither)];

pub const RECIPE: &str = r#"
name = "tiny"
seed = 1
encoder = "encoder"
window = 32
validation_share = 0.2
design = { ngrams = "naive-bayes" }
learning = { passes = 15, batch_tokens = 128, rate = 3e-3, layer_decay = 0.9, head_rate = 5.0, warm_up = 0.1, weight_decay = 0.01, dropout = 0.05, span_weight = 4.0 }
augment = { lower_case = 0.1, add_link = 0.1, sentences = 0.5, replace_word = 0.05 }
export = { path = "tiny.model", vocabulary = 300, embedding_bits = 4, weight_bits = 6, ngram_buckets = 512, sure_accuracy = 0.9 }
source = [{ path = "{data}/corpus.json", views = 1.0, span_views = 1.0, tunes_spans = true }]
"#;

pub struct Workshop(TempDir);

impl Workshop {
    pub fn new() -> Self {
        let workshop = Self(TempDir::new().unwrap());
        let random = &mut ChaCha8Rng::seed_from_u64(1);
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

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// `train` in this folder, with no other arguments.
    pub fn bare(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_train"));
        command.current_dir(&self.0).env_clear().args(arguments);
        command
    }

    pub fn compare(&self, arguments: &[&str]) -> Outcome {
        run(self.bare(&["compare", "--cache", "cache"]).args(arguments), b"")
    }

    pub fn command(&self, options: &[&str]) -> Command {
        let mut command = self.bare(&["recipe.toml", "--data", ".", "--cache", "cache"]);
        command.args(options);
        command
    }

    pub fn train(&self, options: &[&str]) -> Outcome {
        run(&mut self.command(options), b"")
    }

    pub fn model(&self) -> Vec<u8> {
        std::fs::read(self.path("tiny.model")).unwrap()
    }

    pub fn assert_learned(&self) {
        let model = self.path("tiny.model");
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
