//! The network's weights as plain floats, on their way between files, burn tensors and the quantised model.

use std::cell::RefCell;

use burn::tensor::{Device, Tensor};

use crate::model::tensor::{Affine, matrix};
use crate::model::{Linear, Matrix, Network, Norm, OUTPUTS};

/// Laid out as [`Affine`] is.
#[derive(Clone, Debug, PartialEq)]
pub struct Floats {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

pub type Weights = Network<Floats, Floats>;
pub type Tensors = Network<Affine, Affine>;

impl<T> Network<T, T> {
    /// [`Network::map`], where linear maps and norms are alike.
    pub fn map_all<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> Network<U, U> {
        let convert = RefCell::new(convert);
        self.map(|part| convert.borrow_mut()(part), |part| convert.borrow_mut()(part))
    }

    pub fn parts(&self) -> Vec<&T> {
        let mut parts = Vec::new();
        self.map_all(|part| parts.push(part));
        parts
    }

    /// A network of the same shape from `parts`, which are in the order of [`Self::parts`].
    pub fn refill<U>(&self, parts: Vec<U>) -> Network<U, U> {
        let mut parts = parts.into_iter();
        self.map_all(|_| parts.next().expect("as many parts as the network has"))
    }
}

impl Weights {
    pub fn to_tensors(&self, device: &Device) -> Tensors {
        self.map_all(|Floats { weight, bias }| Affine {
            weight: matrix(weight.clone(), bias.len(), device),
            scales: None,
            bias: matrix(bias.clone(), bias.len(), device),
        })
    }

    pub fn quantise(&self, bits: u8) -> Network<Linear, Norm> {
        self.map(
            |Floats { weight, bias }| {
                // The heads are tiny, and nothing after them can make up for their rounding.
                let bits = if bias.len() == OUTPUTS { Linear::MAX_BITS } else { bits };
                let weights = Matrix::quantise(&transposed(weight, bias.len()), weight.len() / bias.len(), bits);
                Linear { weights, bias: bias.clone() }
            },
            |Floats { weight, bias }| Norm { gain: weight.clone(), bias: bias.clone() },
        )
    }
}

impl Tensors {
    pub fn to_floats(&self) -> Weights {
        self.map_all(|part| Floats { weight: values(&part.weight), bias: values(&part.bias) })
    }
}

pub fn values<const D: usize>(tensor: &Tensor<D>) -> Vec<f32> {
    tensor.to_data().try_into_vec().expect("training uses 32-bit floats")
}

pub fn transposed(values: &[f32], columns: usize) -> Vec<f32> {
    (0..columns).flat_map(|column| values[column..].iter().step_by(columns).copied()).collect()
}
