//! Distillation: earlier runs' models give soft span labels to the oppositional texts that have none.

use std::path::PathBuf;

use super::TrainError;
use super::dataset::Text;
use super::validate::quantised_scores;
use crate::Role;
use crate::model::Model;

/// Gives each unlabelled word the teachers' mean probability of each role.
pub fn label(texts: &mut [Text], teachers: &[PathBuf]) -> Result<(), TrainError> {
    let is_unlabelled = |text: &Text| text.record.annotations.is_none() && text.record.category.is_oppositional();
    for path in teachers {
        eprintln!("Labelling spans with {}", path.display());
        let Model { reader, network } = Model::from_bytes(&std::fs::read(path).map_err(TrainError::at(path))?)
            .map_err(|error| TrainError::Invalid { path: path.clone(), reason: error.to_string() })?;
        let scores =
            quantised_scores(&reader, &network, &Vec::from_iter(texts.iter().filter(|text| is_unlabelled(text))));
        for (text, scores) in texts.iter_mut().filter(|text| is_unlabelled(text)).zip(scores) {
            let means = text.roles.get_or_insert_with(|| vec![[0.0; Role::COUNT]; scores.roles.len()]);
            for (mean, probability) in means.as_flattened_mut().iter_mut().zip(scores.roles.as_flattened()) {
                *mean += probability / teachers.len() as f32;
            }
        }
    }
    Ok(())
}
