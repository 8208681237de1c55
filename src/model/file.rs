//! Reads and writes the model file, which docs/formats.md describes.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::{Embeddings, Linear, Matrix, Model, Ngrams, Norm, Reader, Shape};
use crate::decode::Calibration;
use crate::text::Vocabulary;

const MAGIC: &[u8; 8] = b"PLOTLINE";
pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("this is not a Plotline model file")]
    Foreign,
    #[error("the model file has format version {0}, and this Plotline reads version {FORMAT_VERSION}: update Plotline")]
    Version(u32),
    #[error("the model file is cut short: copy or download it again")]
    Truncated,
    #[error("the model file is damaged (its checksum is wrong): copy or download it again")]
    Checksum,
    #[error("the model file is not valid: {0}")]
    Invalid(String),
}

#[derive(Serialize, Deserialize)]
struct Header {
    name: String,
    shape: Shape,
    calibration: Calibration,
    ngram_buckets: usize,
    pieces: Vec<String>,
    /// In place of `pieces`, for an encoder that does not use SentencePiece.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tokenizer: Option<String>,
}

impl Model {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let body = Input(RefCell::new(checked_body(bytes)?));
        let header: Header = serde_json::from_slice(body.take(body.number()? as usize)?)
            .map_err(|error| ModelError::Invalid(error.to_string()))?;
        let Header { name, shape, calibration, ngram_buckets, pieces, tokenizer } = header;
        require(shape.is_supported(), "the network's shape is not supported")?;
        let scores = body.floats(pieces.len())?.into_iter().map(f64::from);
        let vocabulary = tokenizer
            .map_or_else(|| Vocabulary::of_pieces(pieces.into_iter().zip(scores).collect()), Vocabulary::of_tokenizer)
            .ok_or_else(|| ModelError::Invalid("this build cannot use its vocabulary".into()))?;
        let embeddings = Embeddings {
            tokens: body.matrix(vocabulary.size(), shape.width)?,
            positions: body.matrix(shape.window, shape.width)?,
            norm: body.norm(shape.width)?,
        };
        let ngrams = Ngrams(body.matrix(2, ngram_buckets)?);
        let network =
            shape.sizes().try_map(|&(inputs, outputs)| body.linear(inputs, outputs), |&width| body.norm(width))?;
        require(body.0.borrow().is_empty(), "it goes on after the last weight")?;
        Ok(Self { reader: Reader { name, shape, vocabulary, embeddings, ngrams, calibration }, network })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Reader { name, shape, vocabulary, embeddings, ngrams, calibration } = &self.reader;
        let (pieces, tokenizer) = vocabulary.source();
        let (pieces, scores): (_, Vec<f32>) =
            pieces.iter().map(|(piece, score)| (piece.clone(), *score as f32)).unzip();
        let header = Header {
            name: name.clone(),
            shape: *shape,
            calibration: calibration.clone(),
            ngram_buckets: ngrams.0.columns,
            pieces,
            tokenizer: tokenizer.map(String::from),
        };
        let header = serde_json::to_vec(&header).expect("the header has only strings and numbers");
        let body = Output::default();
        body.put(&(header.len() as u32).to_le_bytes());
        body.put(&header);
        body.floats(&scores);
        body.matrix(&embeddings.tokens);
        body.matrix(&embeddings.positions);
        body.norm(&embeddings.norm);
        body.matrix(&ngrams.0);
        self.network.map(|linear| body.linear(linear), |norm| body.norm(norm));
        seal(&body.0.into_inner())
    }
}

fn seal(body: &[u8]) -> Vec<u8> {
    let numbers = [FORMAT_VERSION, body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    [MAGIC, numbers.as_flattened(), body].concat()
}

fn checked_body(bytes: &[u8]) -> Result<&[u8], ModelError> {
    let file = Input(RefCell::new(bytes.strip_prefix(MAGIC).ok_or(ModelError::Foreign)?));
    let version = file.number()?;
    if version != FORMAT_VERSION {
        return Err(ModelError::Version(version));
    }
    let (length, checksum) = (file.number()?, file.number()?);
    let body = file.take(length as usize)?;
    if crc32fast::hash(body) != checksum || !file.0.borrow().is_empty() {
        return Err(ModelError::Checksum);
    }
    Ok(body)
}

fn require(condition: bool, otherwise: &str) -> Result<(), ModelError> {
    condition.then_some(()).ok_or_else(|| ModelError::Invalid(otherwise.into()))
}

struct Input<'a>(RefCell<&'a [u8]>);

impl<'a> Input<'a> {
    fn take(&self, count: usize) -> Result<&'a [u8], ModelError> {
        self.0.borrow_mut().split_off(..count).ok_or(ModelError::Truncated)
    }

    fn number(&self) -> Result<u32, ModelError> {
        Ok(u32::from_le_bytes(self.take(4)?.as_chunks().0[0]))
    }

    fn floats(&self, count: usize) -> Result<Vec<f32>, ModelError> {
        let floats: Vec<_> =
            self.take(count.saturating_mul(4))?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        require(floats.iter().all(|float| float.is_finite()), "a weight is not a number")?;
        Ok(floats)
    }

    fn matrix(&self, rows: usize, columns: usize) -> Result<Matrix, ModelError> {
        let bits = self.take(1)?[0];
        require(
            Matrix::BITS.contains(&bits) && columns > 0 && columns.is_multiple_of(8),
            "a matrix cannot be unpacked",
        )?;
        let scales = self.floats(rows)?;
        let packed = self.take((columns / 8).saturating_mul(rows).saturating_mul(bits.into()))?.to_vec();
        Ok(Matrix { columns, bits, scales, packed })
    }

    fn linear(&self, inputs: usize, outputs: usize) -> Result<Linear, ModelError> {
        let weights = self.matrix(outputs, inputs)?;
        require(weights.bits <= Linear::MAX_BITS, "a layer's weights have too many bits")?;
        Ok(Linear { weights, bias: self.floats(outputs)? })
    }

    fn norm(&self, width: usize) -> Result<Norm, ModelError> {
        Ok(Norm { gain: self.floats(width)?, bias: self.floats(width)? })
    }
}

#[derive(Default)]
struct Output(RefCell<Vec<u8>>);

impl Output {
    fn put(&self, bytes: &[u8]) {
        self.0.borrow_mut().extend(bytes);
    }

    fn floats(&self, floats: &[f32]) {
        floats.iter().for_each(|float| self.put(&float.to_le_bytes()));
    }

    fn matrix(&self, matrix: &Matrix) {
        self.put(&[matrix.bits]);
        self.floats(&matrix.scales);
        self.put(&matrix.packed);
    }

    fn linear(&self, linear: &Linear) {
        self.matrix(&linear.weights);
        self.floats(&linear.bias);
    }

    fn norm(&self, norm: &Norm) {
        self.floats(&norm.gain);
        self.floats(&norm.bias);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::check;

    const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/tiny-v1.model");

    #[test]
    fn a_version_1_file_opens_whole() {
        assert_eq!(Model::from_bytes(VERSION_1).unwrap().to_bytes(), VERSION_1);
    }

    #[test]
    fn each_kind_of_bad_file_is_named() {
        let changed = |offset: usize| {
            let mut bytes = VERSION_1.to_vec();
            bytes[offset] ^= 2;
            bytes
        };
        for (bytes, expected) in [
            (Vec::new(), ModelError::Foreign),
            (b"<!doctype html><title>404</title>".to_vec(), ModelError::Foreign),
            (VERSION_1[..10].to_vec(), ModelError::Truncated),
            (VERSION_1[..VERSION_1.len() - 1].to_vec(), ModelError::Truncated),
            (changed(8), ModelError::Version(3)),
            (changed(VERSION_1.len() / 2), ModelError::Checksum),
            ([VERSION_1, b"\n"].concat(), ModelError::Checksum),
        ] {
            assert_eq!(Model::from_bytes(&bytes).err(), Some(expected));
        }
    }

    #[test]
    fn a_changed_header_with_a_right_checksum_is_refused_or_runs() {
        check((0..400usize, b'0'..=b'9'), |(offset, digit)| {
            let mut body = checked_body(VERSION_1).unwrap().to_vec();
            body[offset] = digit;
            if let Ok(model) = Model::from_bytes(&seal(&body)) {
                prop_assert!(crate::Analyser::on_cpu(model).analyse_blocking("They hide it.").is_ok());
            }
            Ok(())
        });
    }
}
