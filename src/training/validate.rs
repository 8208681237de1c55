//! Scores texts with a network in training, as floats or quantised.

use rayon::prelude::*;

use super::dataset::Text;
use super::design::Design;
use super::machine::{Dropout, Machine};
use super::weights::{Floats, Weights, values};
use crate::decode::{Passage, Scores};
use crate::model::cpu::{Cpu, Instructions};
use crate::model::{Linear, Network, Norm, OUTPUTS, Reader};
use crate::text::Word;

const PASSAGES_A_FLOAT_BATCH: usize = 64;

pub struct Judge<'a> {
    pub design: &'a Design,
    pub reader: &'a Reader,
    pub machine: &'a Machine,
}

impl Judge<'_> {
    /// A GPU multiplies the quantised weights as floats, as it does in the page.
    pub fn quantised(&self, network: &Network<Linear, Norm>, extras: &[Floats], texts: &[&Text]) -> Vec<Scores> {
        if !self.design.has_plain_heads() || !self.machine.is_cpu() {
            return self.floats(&Weights::restore(network, extras.into()), texts);
        }
        let cpu = Cpu::new(network, self.reader.shape, Instructions::fastest());
        let score = |words: &&[Word]| {
            let passage = Passage::new(self.reader, words);
            passage.scores(&passage.embedded().map(|window| cpu.run(window)).collect::<Vec<_>>())
        };
        self.in_context(texts, |passages| passages.par_iter().map(score).collect())
    }

    pub fn floats(&self, weights: &Weights, texts: &[&Text]) -> Vec<Scores> {
        let weights = weights.to_tensors(&self.machine.device());
        let score = |batch: &[&[Word]]| {
            let passages: Vec<_> = batch.par_iter().map(|words| Passage::new(self.reader, words)).collect();
            let windows: Vec<_> = passages.par_iter().flat_map_iter(Passage::embedded).collect();
            let (logits, rows) =
                self.machine.forward(self.design, &weights, self.reader.shape, &windows, Dropout::default());
            let logits = values(&logits.narrow(1, 0, OUTPUTS));
            let logits = rows.into_iter().map(|rows| logits[rows.start * OUTPUTS..rows.end * OUTPUTS].to_vec());
            Passage::scores_of_each(&passages, &Vec::from_iter(logits))
        };
        self.in_context(texts, |passages| passages.chunks(PASSAGES_A_FLOAT_BATCH).flat_map(score).collect())
    }

    /// Cuts texts into the passages that the design reads, and joins the roles of each text's passages.
    fn in_context(&self, texts: &[&Text], score: impl FnOnce(&[&[Word]]) -> Vec<Scores>) -> Vec<Scores> {
        let split = |text: &Text| self.design.context.split(&text.words);
        let passages = texts.iter().flat_map(|text| split(text).into_iter().map(|range| &text.words[range]));
        let mut scores = score(&Vec::from_iter(passages)).into_iter();
        let join = |mut whole: Scores, next: Scores| {
            whole.roles.extend(next.roles);
            whole
        };
        texts.iter().filter_map(|text| scores.by_ref().take(split(text).len()).reduce(join)).collect()
    }
}
