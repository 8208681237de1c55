//! The fused kernels and their gradients against burn's own operations.

use super::*;
use crate::model::OUTPUTS;
use crate::testing::{largest_difference, noise};
use crate::training::Machine;
use crate::training::design::Design;
use crate::training::weights::{Floats, Weights, values};

const SHAPE: Shape =
    Shape { layers: 2, width: 80, attention_heads: 2, feed_forward_width: 112, window: 64, norm_epsilon: 1e-5 };

/// The logits of three windows, then the gradient of every weight.
fn logits_and_gradients(machine: &Machine) -> Vec<Vec<f32>> {
    let scaled = |count: usize, factor: f32| noise(count, count as u32).iter().map(|value| value * factor).collect();
    let network = SHAPE.sizes().map(
        |&(inputs, outputs)| Floats { weight: scaled(inputs * outputs, 0.25), bias: scaled(outputs, 0.1) },
        |&width| Floats { weight: scaled(width, 1.5), bias: scaled(width, 0.1) },
    );
    let network = Weights { network, extras: Vec::new() }.to_tensors(&machine.device()).map_all(|part| Affine {
        weight: part.weight.clone().require_grad(),
        scales: None,
        bias: part.bias.clone().require_grad(),
    });
    let lengths = [3, 61, 33];
    let windows = lengths.map(|length| scaled(length * SHAPE.width, 1.0));
    let (logits, rows) = machine.forward(&Design::default(), &network, SHAPE, &windows, Dropout::default());
    let own_rows = rows.iter().map(|rows| logits.clone().narrow(0, rows.start, rows.len()));
    let logits = Tensor::cat(own_rows.collect(), 0);
    let gradients = (logits.clone() * matrix(scaled(97 * OUTPUTS, 1.0), OUTPUTS, &machine.device())).sum().backward();
    let parameters = network.parts().into_iter().flat_map(|part| [&part.weight, &part.bias]);
    [values(&logits)].into_iter().chain(parameters.map(|tensor| values(&tensor.grad(&gradients).unwrap()))).collect()
}

#[test]
fn logits_and_gradients_match_burn() {
    let expected = logits_and_gradients(&Machine::Burn(Device::flex()));
    for (index, (fused, expected)) in logits_and_gradients(&Machine::Cpu).iter().zip(&expected).enumerate() {
        let size = largest_difference(expected, &vec![0.0; expected.len()]);
        assert!(size > 0.0 && largest_difference(fused, expected) < 0.03 * size, "tensor {index}");
    }
}

#[test]
fn dropout_drops_its_share_of_the_update_and_of_its_gradient() {
    let device = Machine::Cpu.device();
    let rows = |seed| matrix(noise(200 * 80, seed), 80, &device).require_grad();
    let (update, residual) = (rows(1), rows(2));
    let norm =
        Affine { weight: matrix(vec![1.0; 80], 80, &device), scales: None, bias: matrix(vec![0.0; 80], 80, &device) };
    let run =
        |update: Tensor<2>| norm::add_norm(update, residual.clone(), &norm, 1e-5, Dropout { chance: 0.25, seed: 7 });
    let output = run(update.clone());
    let gradient = values(&update.grad(&(output.clone() * rows(3)).sum().backward()).unwrap());
    let dropped: Vec<f32> = gradient.iter().map(|&value| f32::from(value == 0.0)).collect();
    assert!((dropped.iter().sum::<f32>() / dropped.len() as f32 - 0.25).abs() < 0.02);
    assert_eq!(values(&run(update.detach() + matrix(dropped, 80, &device))), values(&output));
}
