//! `train` from end to end, with a tiny random encoder and a toy corpus.
#![cfg(feature = "train")]

mod elaborate;
mod pipeline;
mod recipes;
#[path = "../support/mod.rs"]
mod support;
mod workshop;
