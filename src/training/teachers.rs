//! Distillation: earlier runs give soft span labels to the oppositional texts that have none, and label collages.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::collage::collage;
use super::dataset::Text;
use super::design::Tasks;
use super::system::System;
use super::{Options, Recipe, TrainError};
use crate::Role;

pub fn teach(texts: &mut Vec<Text>, recipe: &Recipe, options: &Options) -> Result<(), TrainError> {
    let random = &mut ChaCha8Rng::seed_from_u64(!recipe.seed);
    for (index, source) in recipe.sources.iter().enumerate() {
        let is_own = |text: &Text| text.source == index && text.record.category.is_oppositional();
        let own = Vec::from_iter(texts.iter().filter(|text| is_own(text)));
        let words = Vec::from_iter(own.iter().map(|text| text.words.as_slice()));
        let count = (source.collages * own.len() as f64) as usize;
        let collages = Vec::from_iter((0..count).map(|_| Text::collage(own[0], collage(&words, random))));
        texts.extend(collages);
        let unlabelled = texts.iter_mut().filter(|text| is_own(text) && text.record.annotations.is_none());
        label(&mut Vec::from_iter(unlabelled), &source.teachers, options)?;
    }
    Ok(())
}

/// Each label is the mean over the teachers that learned its task.
fn label(texts: &mut [&mut Text], teachers: &[String], options: &Options) -> Result<(), TrainError> {
    let (mut of_spans, mut of_verdicts) = (0.0, 0.0);
    for teacher in teachers {
        eprintln!("Labelling {} texts with {teacher}", texts.len());
        let system = System::of_run(teacher, &options.cache)?;
        let scores = system.scores(&options.machine, &Vec::from_iter(texts.iter().map(|text| &**text)));
        if system.design.tasks != Tasks::Verdicts {
            of_spans += 1.0;
            for (text, scores) in texts.iter_mut().zip(&scores) {
                let means = text.roles.get_or_insert_with(|| vec![[0.0; Role::COUNT]; scores.roles.len()]);
                for (mean, probability) in means.as_flattened_mut().iter_mut().zip(scores.roles.as_flattened()) {
                    *mean += (probability - *mean) / of_spans;
                }
            }
        }
        if system.design.tasks != Tasks::Spans {
            of_verdicts += 1.0;
            for (text, scores) in texts.iter_mut().zip(&scores).filter(|(text, _)| text.is_collage) {
                let mean = text.leaning.unwrap_or_default();
                text.leaning = scores.evidence.map(|evidence| mean + (evidence.conspiracy - mean) / of_verdicts);
            }
        }
    }
    Ok(())
}
