//! Plotline says whether an English or Spanish message tells a conspiracy story, is plain criticism, or is neither,
//! and who is cast in which role. It describes framing, never truth.
//!
//! An [`Analyser`] takes a message through [`text`], [`model`] and [`decode`], and returns an [`Analysis`].
//!
//! ```
//! use plotline::{Analyser, Verdict, model::Model};
//!
//! let analyser = Analyser::on_cpu(Model::from_bytes(plotline::SHIPPED_MODEL)?);
//! let analysis = analyser.analyse_blocking("Whisk the eggs with the sugar, then fold in the flour.")?;
//! assert_eq!(analysis.verdict, Verdict::Neither);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyser;
mod analysis;
pub mod batch;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
pub mod corpus;
pub mod decode;
#[cfg(feature = "gpu")]
pub mod device;
pub mod exercise;
mod explain;
pub mod export;
#[cfg(feature = "files")]
pub mod import;
pub mod layout;
pub mod listing;
pub mod model;
#[cfg(feature = "cli")]
pub mod score;
pub mod summary;
#[cfg(test)]
mod testing;
pub mod text;
#[cfg(feature = "train")]
pub mod training;
#[cfg(target_arch = "wasm32")]
pub mod web;
#[cfg(feature = "cli")]
pub mod whole_file;
pub mod wording;

pub use analyser::{AnalyseError, Analyser, check_length};
pub use analysis::{Analysis, Language, Probabilities, Reading, Role, Span, Verdict};
pub use explain::{Explanation, Influence};

/// The model that `models/README.md` describes.
#[cfg(not(target_arch = "wasm32"))]
pub static SHIPPED_MODEL: &[u8] = include_bytes!("../models/plotline.model");
