//! Our tokeniser and encoder against Hugging Face's, on the pretrained weights, which the first run downloads.

use std::sync::LazyLock;

use burn::tensor::Device;
use serde::Deserialize;

use super::fused::Fused;
use super::machine::Dropout;
use super::pretrained::Pretrained;
use super::weights::{Weights, values};
use super::{Cache, Machine, hub, prune};
use crate::model::cpu::float::add_norm;
use crate::model::tensor::Padded;
use crate::testing::{check, largest_difference};
use crate::text::{Vocabulary, words};

#[derive(Deserialize)]
struct Reference {
    encoder: String,
    columns: Vec<usize>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    text: String,
    ids: Vec<u32>,
    /// The last layer's output at `columns`, for each token.
    states: Vec<f32>,
}

static REFERENCES: LazyLock<Vec<Reference>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../tests/fixtures/reference.json")).unwrap());
static SHIPPED_ENCODER: LazyLock<Pretrained> = LazyLock::new(|| load(&REFERENCES[0]));

fn load(reference: &Reference) -> Pretrained {
    Pretrained::load(&hub::locate(&reference.encoder, &Cache::default()).unwrap(), 64).unwrap()
}

#[test]
fn the_shipped_encoder_matches() {
    compare(&REFERENCES[0], &SHIPPED_ENCODER);
}

#[test]
#[ignore = "downloads 2.3 GB"]
fn the_other_families_match() {
    REFERENCES[1..].iter().for_each(|reference| compare(reference, &load(reference)));
}

fn compare(reference: &Reference, pretrained: &Pretrained) {
    for Case { text, ids, .. } in &reference.cases {
        assert_eq!(&pretrained.vocabulary.enclose(&pretrained.vocabulary.tokenise(&words(text)).ids), ids, "{text}");
    }
    let Pretrained { shape, token_embeddings, position_embeddings, embedding_norm, network, .. } = pretrained;
    let weights = Weights { network: network.clone(), extras: Vec::new() };
    let embed = |case: &Case| {
        let mut rows: Vec<f32> = case
            .ids
            .iter()
            .flat_map(|&id| &token_embeddings[id as usize * shape.width..][..shape.width])
            .copied()
            .collect();
        add_norm(&mut rows, position_embeddings, embedding_norm, shape.norm_epsilon);
        rows
    };
    let windows: Vec<_> = reference.cases.iter().map(embed).collect();
    let check = |states: Vec<f32>, starts: Vec<usize>, tolerance: f32| {
        for (case, start) in reference.cases.iter().zip(starts) {
            let rows = states.chunks(shape.width).skip(start).take(case.ids.len());
            let found: Vec<f32> = rows.flat_map(|row| reference.columns.iter().map(|&column| row[column])).collect();
            let difference = largest_difference(&found, &case.states);
            assert!(difference < tolerance, "off by {difference} in {}", reference.encoder);
        }
    };
    let (padded, rows) = Padded::new(&windows, *shape, 0.0, &Device::flex());
    let starts = padded.places.iter().map(|rows| rows.start).collect();
    check(values(&weights.to_tensors(&Device::flex()).network.encode(&padded, rows)), starts, 2e-4);

    let device = Machine::Cpu.device();
    let (fused, rows) = Fused::new(&windows, *shape, Dropout::default(), &device);
    check(values(&weights.to_tensors(&device).network.encode(&fused, rows)), fused.starts(), 0.05);
}

#[test]
fn the_smallest_pruned_vocabulary_spells_any_english_or_spanish() {
    let (vocabulary, _) = prune::prune(&SHIPPED_ENCODER, std::iter::empty(), 0, 4);
    check("[ -~áéíóúüñÁÉÍÓÚÜÑ¿¡€ªº]{1,30}", |text| {
        proptest::prop_assert!(!vocabulary.tokenise(&words(&text)).ids.contains(&Vocabulary::UNKNOWN));
        Ok(())
    });
}
