//! The network and its one forward pass. Training, the GPU and the CPU differ only in their [`Kernels`].

use serde::{Deserialize, Serialize};

use crate::{Role, Verdict};

/// Each token gets a logit for every verdict, then one for every role.
pub const OUTPUTS: usize = Verdict::CLASSES.len() + Role::COUNT;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub layers: usize,
    pub width: usize,
    pub attention_heads: usize,
    pub feed_forward_width: usize,
    /// The most tokens that one pass reads.
    pub window: usize,
    pub norm_epsilon: f32,
}

impl Shape {
    pub fn head_width(&self) -> usize {
        self.width / self.attention_heads
    }

    /// Whether the kernels can run it.
    pub fn is_supported(&self) -> bool {
        [self.width, self.feed_forward_width].iter().all(|width| (16..=8192).contains(width) && width % 16 == 0)
            && self.width.checked_rem(self.attention_heads) == Some(0)
            && (1..=64).contains(&self.layers)
            && (16..=512).contains(&self.window)
    }

    /// The `(inputs, outputs)` of every linear map and the width of every norm.
    pub fn sizes(&self) -> Network<(usize, usize), usize> {
        let Self { width, feed_forward_width, .. } = *self;
        let layer = Layer {
            query_key_value: (width, 3 * width),
            attended: (width, width),
            attention_norm: width,
            expand: (width, feed_forward_width),
            contract: (feed_forward_width, width),
            output_norm: width,
        };
        Network { layers: vec![layer; self.layers], heads: (width, OUTPUTS) }
    }
}

/// The operations that a back end supplies. `Rows` holds one row a token.
pub trait Kernels {
    type Rows;
    type Linear;
    type Norm;

    fn linear(&self, rows: &Self::Rows, linear: &Self::Linear) -> Self::Rows;
    fn gelu(&self, rows: Self::Rows) -> Self::Rows;
    /// Multi-head self-attention within each window. A row holds a token's query, key and value side by side.
    fn attention(&self, query_key_value: Self::Rows) -> Self::Rows;
    /// Layer norm of `residual + update`. Training drops out parts of `update`.
    fn add_norm(&self, update: Self::Rows, residual: Self::Rows, norm: &Self::Norm) -> Self::Rows;
}

/// A BERT encoder and its heads, over any storage `L` of a linear map and `N` of a layer norm.
#[derive(Clone, Debug, PartialEq)]
pub struct Network<L, N> {
    pub layers: Vec<Layer<L, N>>,
    pub heads: L,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer<L, N> {
    pub query_key_value: L,
    pub attended: L,
    pub attention_norm: N,
    pub expand: L,
    pub contract: L,
    pub output_norm: N,
}

impl<L, N> Network<L, N> {
    /// From embedded tokens to [`OUTPUTS`] logits for each.
    pub fn forward<K: Kernels<Linear = L, Norm = N>>(&self, kernels: &K, embedded: K::Rows) -> K::Rows {
        kernels.linear(&self.encode(kernels, embedded), &self.heads)
    }

    pub fn encode<K: Kernels<Linear = L, Norm = N>>(&self, kernels: &K, embedded: K::Rows) -> K::Rows {
        self.layers.iter().fold(embedded, |rows, layer| {
            let attended = kernels.attention(kernels.linear(&rows, &layer.query_key_value));
            let rows = kernels.add_norm(kernels.linear(&attended, &layer.attended), rows, &layer.attention_norm);
            let expanded = kernels.gelu(kernels.linear(&rows, &layer.expand));
            kernels.add_norm(kernels.linear(&expanded, &layer.contract), rows, &layer.output_norm)
        })
    }

    /// Converts every part, in the order of the forward pass, which is also that of the model file.
    pub fn try_map<'a, L2, N2, E>(
        &'a self,
        mut linear: impl FnMut(&'a L) -> Result<L2, E>,
        mut norm: impl FnMut(&'a N) -> Result<N2, E>,
    ) -> Result<Network<L2, N2>, E> {
        let mut layers = Vec::new();
        for layer in &self.layers {
            layers.push(Layer {
                query_key_value: linear(&layer.query_key_value)?,
                attended: linear(&layer.attended)?,
                attention_norm: norm(&layer.attention_norm)?,
                expand: linear(&layer.expand)?,
                contract: linear(&layer.contract)?,
                output_norm: norm(&layer.output_norm)?,
            });
        }
        Ok(Network { layers, heads: linear(&self.heads)? })
    }

    pub fn map<'a, L2, N2>(
        &'a self,
        mut linear: impl FnMut(&'a L) -> L2,
        mut norm: impl FnMut(&'a N) -> N2,
    ) -> Network<L2, N2> {
        let Ok(mapped) = self.try_map::<_, _, !>(|part| Ok(linear(part)), |part| Ok(norm(part)));
        mapped
    }
}

/// The learned scale and shift of a layer norm.
#[derive(Clone, Debug, PartialEq)]
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}
