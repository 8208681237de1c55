//! A run's weights as plain floats, on their way between files, burn tensors and the quantised model.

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

/// Everything that a run learns.
#[derive(Clone)]
pub struct Learned<T> {
    pub network: Network<T, T>,
    /// What the design adds to it, as [`super::heads::new_extras`] lays out.
    pub extras: Vec<T>,
}

pub type Weights = Learned<Floats>;
pub type Tensors = Learned<Affine>;

impl<T> Learned<T> {
    pub const PARTS_A_LAYER: usize = 6;

    /// Converts every part: each layer's, then the heads, then the extras.
    pub fn map_all<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> Learned<U> {
        let convert = RefCell::new(convert);
        let convert = |part| convert.borrow_mut()(part);
        Learned { network: self.network.map(convert, convert), extras: self.extras.iter().map(convert).collect() }
    }

    pub fn parts(&self) -> Vec<&T> {
        let mut parts = Vec::new();
        self.map_all(|part| parts.push(part));
        parts
    }

    /// The same shape from `parts`, which are in the order of [`Self::parts`].
    pub fn refill<U>(&self, parts: Vec<U>) -> Learned<U> {
        let mut parts = parts.into_iter();
        self.map_all(|_| parts.next().expect("as many parts as there were"))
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

    /// The extras are not part of the result.
    pub fn quantise(&self, bits: u8) -> Network<Linear, Norm> {
        self.quantise_by(bits, |_, _, _| ())
    }

    /// `adjust` is as for [`Matrix::quantise_by`], after the index of the linear map.
    pub fn quantise_by(
        &self,
        bits: u8,
        adjust: impl Fn(usize, &mut [f32], &dyn Fn(f32) -> f32),
    ) -> Network<Linear, Norm> {
        let mut index = 0;
        self.network.map(
            |Floats { weight, bias }| {
                // The heads are tiny, and nothing after them can make up for their rounding.
                let bits = if bias.len() == OUTPUTS { Linear::MAX_BITS } else { bits };
                let (rows, inputs) = (transposed(weight, bias.len()), weight.len() / bias.len());
                let weights = Matrix::quantise_by(&rows, inputs, bits, |row, snap| adjust(index, row, snap));
                index += 1;
                Linear { weights, bias: bias.clone() }
            },
            |Floats { weight, bias }| Norm { gain: weight.clone(), bias: bias.clone() },
        )
    }

    /// The floats that a quantised network stands for.
    pub fn restore(network: &Network<Linear, Norm>, extras: Vec<Floats>) -> Self {
        let network = network.map(
            |Linear { weights, bias }| {
                let of_input = |input| (0..weights.rows()).map(move |output| weights.get(output, input));
                Floats { weight: (0..weights.columns()).flat_map(of_input).collect(), bias: bias.clone() }
            },
            |Norm { gain, bias }| Floats { weight: gain.clone(), bias: bias.clone() },
        );
        Self { network, extras }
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
