//! Registers a function on plain floats, and its gradient, as one burn autodiff operation.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Tensor, TensorData};

/// A tensor's values in row order, shared with the tensor.
pub struct Values(FlexTensor);

impl Values {
    fn new(tensor: FlexTensor) -> Self {
        Self(if tensor.as_slice::<f32>().is_some() { tensor } else { tensor.to_contiguous() })
    }
}

impl std::ops::Deref for Values {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        self.0.as_slice().expect("contiguous 32-bit floats")
    }
}

/// `forward` returns the output, with as many rows as the first input, and a function from the output's gradient to
/// each input's.
pub fn operation<const N: usize, G>(
    inputs: [Tensor<2>; N],
    forward: impl FnOnce([Values; N]) -> (Vec<f32>, G),
) -> Tensor<2>
where
    G: Fn(&[f32]) -> [Vec<f32>; N] + Send + Sync + 'static,
{
    let rows = inputs.each_ref().map(|input| input.dims()[0]);
    let inputs =
        inputs.map(|input| input.try_into_primitive::<Autodiff<Flex>>().expect("a tensor on the training CPU"));
    let (output, gradient) = forward(inputs.each_ref().map(|input| Values::new(input.primitive().clone())));
    let output = with_rows(output, rows[0]);
    let step = Step { gradient: Arc::new(gradient), rows };
    let prepared = step.prepare::<NoCheckpointing>(inputs.each_ref().map(|input| input.node())).compute_bound();
    Tensor::from_primitive::<Autodiff<Flex>>(match prepared.stateful() {
        OpsKind::Tracked(prepared) => prepared.finish((), output),
        OpsKind::UnTracked(prepared) => prepared.finish(output),
    })
}

fn with_rows(values: Vec<f32>, rows: usize) -> FlexTensor {
    let shape = [rows, values.len() / rows];
    FlexTensor::from_data(TensorData::new(values, shape))
}

type Gradient<const N: usize> = dyn Fn(&[f32]) -> [Vec<f32>; N] + Send + Sync;

struct Step<const N: usize> {
    gradient: Arc<Gradient<N>>,
    rows: [usize; N],
}

impl<const N: usize> std::fmt::Debug for Step<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "fused operation on {:?} rows", self.rows)
    }
}

impl<const N: usize> Backward<Flex, N> for Step<N> {
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let results = (self.gradient)(&Values::new(gradients.consume::<Flex>(&ops.node)));
        for ((parent, result), rows) in ops.parents.into_iter().zip(results).zip(self.rows) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, with_rows(result, rows));
            }
        }
    }
}
