//! A bidirectional GRU over the encoder's output, with PyTorch's equations.
//!
//! burn's own would run back through the padding of shorter windows, and its gradient is quadratic in their length.

use std::ops::Range;

use burn::tensor::{Tensor, TensorData, activation};

use crate::model::tensor::Affine;

/// For each direction, the map of the input and then that of the state, each to the reset, update and new gates.
pub const PARTS: usize = 4;

/// The `(inputs, outputs)` of each part. The two directions together are as wide as the encoder.
pub fn sizes(width: usize) -> [(usize, usize); PARTS] {
    [width, width / 2, width, width / 2].map(|inputs| (inputs, 3 * width / 2))
}

/// `windows` gives the rows of each window in `states`.
pub fn both_ways(parts: &[Affine], states: &Tensor<2>, windows: &[Range<usize>]) -> Tensor<2> {
    let forwards = windows.iter().map(|rows| rows.clone().collect()).collect();
    let backwards = windows.iter().map(|rows| rows.clone().rev().collect()).collect();
    let directions = parts.as_chunks().0.iter().zip([forwards, backwards]);
    Tensor::cat(directions.map(|(maps, orders)| one_way(maps, states, orders)).collect(), 1)
}

/// Steps through all windows at once, each in the order of its rows. What follows a window's end is never read.
fn one_way([of_input, of_state]: &[Affine; 2], states: &Tensor<2>, orders: Vec<Vec<usize>>) -> Tensor<2> {
    let (count, width) = (orders.len(), of_state.weight.dims()[0]);
    let steps = orders.iter().map(Vec::len).max().unwrap_or(0);
    let (mut by_step, mut by_row) = (vec![0; steps * count], vec![0; states.dims()[0]]);
    for (window, order) in orders.iter().enumerate() {
        for (step, &row) in order.iter().enumerate() {
            by_step[step * count + window] = row;
            by_row[row] = step * count + window;
        }
    }
    let mut state = Tensor::zeros([count, width], &states.device());
    let step = |input: Tensor<2>| {
        let [input, own] = [input, of_state.apply(&state)].map(|gates| gates.split(2 * width, 1));
        let gates = activation::sigmoid(input[0].clone() + own[0].clone()).split(width, 1);
        let new = (input[1].clone() + gates[0].clone() * own[1].clone()).tanh();
        state = new.clone() + gates[1].clone() * (state.clone() - new);
        state.clone()
    };
    let inputs = pieces(pick_rows(of_input.apply(states), by_step), count);
    pick_rows(Tensor::cat(inputs.into_iter().map(step).collect(), 0), by_row)
}

pub fn pick_rows(tensor: Tensor<2>, rows: Vec<usize>) -> Tensor<2> {
    let rows = TensorData::new(Vec::from_iter(rows.iter().map(|&row| row as i32)), [rows.len()]);
    let device = tensor.device();
    tensor.select(0, Tensor::from_data(rows, &device))
}

/// Cuts into pieces of `rows` by halving, since the gradient of each cut is as large as what it was cut from.
fn pieces(tensor: Tensor<2>, rows: usize) -> Vec<Tensor<2>> {
    match tensor.dims()[0] / rows {
        1 => vec![tensor],
        count => tensor.split(count.div_ceil(2) * rows, 0).into_iter().flat_map(|half| pieces(half, rows)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use burn::nn::{BiGruConfig, Gru};
    use burn::tensor::Device;

    use super::*;
    use crate::model::tensor::matrix;
    use crate::testing::{largest_difference, noise};
    use crate::training::weights::values;

    fn maps(gru: &Gru) -> [Affine; 2] {
        let gates = [&gru.reset_gate, &gru.update_gate, &gru.new_gate];
        [gates.map(|gate| &gate.input_transform), gates.map(|gate| &gate.hidden_transform)].map(|maps| Affine {
            weight: Tensor::cat(maps.map(|map| map.weight.val()).into(), 1),
            scales: None,
            bias: Tensor::cat(maps.map(|map| map.bias.as_ref().unwrap().val().unsqueeze()).into(), 1),
        })
    }

    #[test]
    fn each_window_of_a_batch_matches_burns_gru_on_it_alone() {
        let device = Device::flex();
        device.seed(1);
        let reference = BiGruConfig::new(8, 4, true).init(&device);
        let (states, windows) = (matrix(noise(14 * 8, 1), 8, &device), [0..3, 3..10, 12..13]);
        let found = both_ways(&[maps(&reference.forward), maps(&reference.reverse)].concat(), &states, &windows);
        for rows in windows {
            let own = |tensor: &Tensor<2>| tensor.clone().narrow(0, rows.start, rows.len());
            let (expected, _) = reference.forward(own(&states).unsqueeze(), None);
            assert!(largest_difference(&values(&own(&found)), &values(&expected)) < 1e-5, "{rows:?}");
        }
    }
}
