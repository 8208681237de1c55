//! Loads a pretrained BERT, DistilBERT, RoBERTa or XLM-R, which all run as one encoder.

use std::path::Path;

use serde::Deserialize;

use super::TrainError;
use super::tensor_file::TensorFile;
use super::weights::{Floats, transposed};
use crate::Verdict;
use crate::model::{Layer, Network, Norm, OUTPUTS, Shape};
use crate::text::Vocabulary;

/// Few words have any one role, and starting there spares the encoder a large first gradient.
const ROLE_PRIOR_LOGIT: f32 = -3.5;

pub struct Pretrained {
    pub shape: Shape,
    pub vocabulary: Vocabulary,
    /// One row a piece.
    pub token_embeddings: Vec<f32>,
    /// One row a position, with the one segment's embedding added in.
    pub position_embeddings: Vec<f32>,
    pub embedding_norm: Norm,
    /// With new heads.
    pub network: Network<Floats, Floats>,
}

/// The aliases are DistilBERT's names.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    #[serde(alias = "activation")]
    hidden_act: String,
    #[serde(alias = "dim")]
    hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    layer_norm_eps: Option<f32>,
}

/// What a family calls its layers, then each one's query, key, value, attention output and norm, and its two
/// feed-forward maps and norm.
type Names = (&'static str, [&'static str; 8]);

const BERT: Names = (
    "encoder.layer",
    [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "attention.output.LayerNorm",
        "intermediate.dense",
        "output.dense",
        "output.LayerNorm",
    ],
);
const DISTILBERT: Names = (
    "transformer.layer",
    [
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
        "sa_layer_norm",
        "ffn.lin1",
        "ffn.lin2",
        "output_layer_norm",
    ],
);

#[derive(Deserialize)]
struct TokenizerFile {
    model: UnigramFile,
}

#[derive(Deserialize)]
struct UnigramFile {
    vocab: Vec<(String, f64)>,
}

impl Pretrained {
    pub fn load(folder: &Path, window: usize) -> Result<Self, TrainError> {
        let invalid = |reason: &str| TrainError::invalid(folder)(reason);
        let read = |file: &str| std::fs::read_to_string(folder.join(file)).map_err(TrainError::at(&folder.join(file)));
        let config: Config =
            serde_json::from_str(&read("config.json")?).map_err(|error| invalid(&format!("config.json: {error}")))?;
        let (prefix, names, first_position) = match config.model_type.as_str() {
            "bert" => ("bert.", BERT, 0),
            "distilbert" => ("distilbert.", DISTILBERT, 0),
            "roberta" | "xlm-roberta" => ("roberta.", BERT, 2),
            _ => return Err(invalid("only BERT, DistilBERT, RoBERTa and XLM-R encoders are supported")),
        };
        let shape = Shape {
            layers: config.num_hidden_layers,
            width: config.hidden_size,
            attention_heads: config.num_attention_heads,
            feed_forward_width: config.intermediate_size,
            window,
            norm_epsilon: config.layer_norm_eps.unwrap_or(1e-12),
        };
        if !shape.is_supported() || config.hidden_act != "gelu" {
            return Err(invalid("the encoder must use GELU, and its widths must be multiples of 16"));
        }
        let tokenizer = read("tokenizer.json")?;
        let unigram = serde_json::from_str::<TokenizerFile>(&tokenizer)
            .ok()
            .and_then(|file| Vocabulary::of_pieces(file.model.vocab));
        let vocabulary = unigram
            .or_else(|| Vocabulary::of_tokenizer(tokenizer))
            .ok_or_else(|| invalid("tokenizer.json cannot be used"))?;

        let path = folder.join("model.safetensors");
        let bytes = super::read(&path)?;
        let file = TensorFile::open(&bytes, &path, prefix)?;
        let width = shape.width;
        let segment = if names == DISTILBERT {
            vec![0.0]
        } else {
            file.rows("embeddings.token_type_embeddings.weight", 1, width)?
        };
        let positions = file.rows("embeddings.position_embeddings.weight", first_position + window, width)?;
        let positions = positions[first_position * width..].iter().zip(segment.iter().cycle());
        let Floats { weight: gain, bias } = file.norm("embeddings.LayerNorm", width)?;
        let layers = (0..shape.layers).map(|index| file.layer(names, index, &shape)).collect::<Result<_, _>>()?;
        let mut heads = Floats { weight: vec![0.0; width * OUTPUTS], bias: vec![0.0; OUTPUTS] };
        heads.bias[Verdict::CLASSES.len()..].fill(ROLE_PRIOR_LOGIT);
        Ok(Self {
            token_embeddings: file.rows("embeddings.word_embeddings.weight", vocabulary.size(), width)?,
            position_embeddings: positions.map(|(position, segment)| position + segment).collect(),
            embedding_norm: Norm { gain, bias },
            network: Network { layers, heads },
            vocabulary,
            shape,
        })
    }
}

/// Reads the parts of an encoder by their Hugging Face names.
impl TensorFile<'_> {
    fn norm(&self, name: &str, width: usize) -> Result<Floats, TrainError> {
        let part = |part: &str| self.rows(&format!("{name}.{part}"), 1, width);
        // The first BERT checkpoints use the Greek names.
        Ok(Floats { weight: part("gamma").or_else(|_| part("weight"))?, bias: part("beta").or_else(|_| part("bias"))? })
    }

    /// Linear maps of one input, side by side.
    fn linear(&self, names: &[String], inputs: usize, outputs: usize) -> Result<Floats, TrainError> {
        let (mut weight, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weight.extend(self.rows(&format!("{name}.weight"), outputs, inputs)?);
            bias.extend(self.rows(&format!("{name}.bias"), 1, outputs)?);
        }
        Ok(Floats { weight: transposed(&weight, inputs), bias })
    }

    fn layer(&self, (layers, parts): Names, index: usize, shape: &Shape) -> Result<Layer<Floats, Floats>, TrainError> {
        let Shape { width, feed_forward_width, .. } = *shape;
        let [query, key, value, attended, attention_norm, expand, contract, output_norm] =
            parts.map(|part| format!("{layers}.{index}.{part}"));
        Ok(Layer {
            query_key_value: self.linear(&[query, key, value], width, width)?,
            attended: self.linear(&[attended], width, width)?,
            attention_norm: self.norm(&attention_norm, width)?,
            expand: self.linear(&[expand], width, feed_forward_width)?,
            contract: self.linear(&[contract], feed_forward_width, width)?,
            output_norm: self.norm(&output_norm, width)?,
        })
    }
}
