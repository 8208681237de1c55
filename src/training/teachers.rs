//! Distillation: earlier runs give soft span labels to the oppositional texts that have none.

use super::dataset::Text;
use super::system::System;
use super::{Options, TrainError};
use crate::Role;

/// Gives each unlabelled word the teachers' mean probability of each role.
pub fn label(texts: &mut [Text], teachers: &[String], options: &Options) -> Result<(), TrainError> {
    let is_unlabelled = |text: &Text| text.record.annotations.is_none() && text.record.category.is_oppositional();
    for teacher in teachers {
        eprintln!("Labelling spans with {teacher}");
        let unlabelled = Vec::from_iter(texts.iter().filter(|text| is_unlabelled(text)));
        let scores = System::of_run(teacher, &options.cache)?.scores(&options.machine, &unlabelled);
        for (text, scores) in texts.iter_mut().filter(|text| is_unlabelled(text)).zip(scores) {
            let means = text.roles.get_or_insert_with(|| vec![[0.0; Role::COUNT]; scores.roles.len()]);
            for (mean, probability) in means.as_flattened_mut().iter_mut().zip(scores.roles.as_flattened()) {
                *mean += probability / teachers.len() as f32;
            }
        }
    }
    Ok(())
}
