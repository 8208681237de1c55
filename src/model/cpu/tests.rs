//! Each kernel against a scalar reference. These run natively and, in a browser, as wasm.

use proptest::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::*;
use crate::model::Matrix;
use crate::testing::{check, largest_difference, noise};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn reference_product(rows: &[f32], Linear { weights, bias }: &Linear) -> Vec<f32> {
    let mut levels = vec![0; weights.columns()];
    let mut result = Vec::new();
    for row in rows.chunks(weights.columns()) {
        let peak = row.iter().fold(1e-20, |peak, value| value.abs().max(peak));
        for (output, (scale, bias)) in weights.scales().iter().zip(bias).enumerate() {
            weights.unpack(output, &mut levels);
            let inputs = row.iter().map(|value| (value * (127.0 / peak)).round_ties_even() as i32);
            let sum: i32 = inputs.zip(&levels).map(|(input, &level)| input * i32::from(level)).sum();
            result.push(sum as f32 * (peak / 127.0) * scale + bias);
        }
    }
    result
}

#[test]
fn every_instruction_set_multiplies_exactly() {
    let sizes = (1..15usize, prop::sample::select(&[16, 48, 64, 80, 128, 192]), 1..150usize);
    // With few bits, sums provably fit 16 bits, and with many they do not.
    check((sizes, 3..=Linear::MAX_BITS, any::<u32>(), 0..3), |((count, inputs, outputs), bits, seed, style)| {
        // Signs alone give the extreme levels, at which a 16-bit sum would saturate.
        let styled =
            |values: Vec<f32>| values.into_iter().map(|value| [value, value.signum(), 1.0][style as usize]).collect();
        let (rows, weights): (Vec<_>, Vec<_>) =
            (styled(noise(count * inputs, seed)), styled(noise(outputs * inputs, !seed)));
        let linear = Linear { weights: Matrix::quantise(&weights, inputs, bits), bias: noise(outputs, 1) };
        for instructions in Instructions::available() {
            let product = instructions.product(&rows, &PackedLinear::new(&linear, instructions.panel_columns()));
            prop_assert_eq!(product, reference_product(&rows, &linear), "{}", instructions.name());
        }
        Ok(())
    });
}

#[test]
fn attention_is_a_softmax_over_each_head() {
    check((1..70usize, 1..4usize, 1..5usize, any::<u32>()), |(tokens, attention_heads, quarter, seed)| {
        let head = quarter * 4;
        let width = attention_heads * head;
        let shape = Shape { layers: 1, width, attention_heads, feed_forward_width: 16, window: 128, norm_epsilon: 0.0 };
        let rows: Vec<f32> = noise(tokens * 3 * width, seed).iter().map(|value| value * 3.0).collect();
        let part = |token: usize, part: usize, column: usize| &rows[(token * 3 + part) * width + column..][..head];
        let mut expected = Vec::new();
        for (token, column) in (0..tokens).flat_map(|token| (0..width).step_by(head).map(move |column| (token, column)))
        {
            let score = |key| part(token, 0, column).iter().zip(part(key, 1, column)).map(|(q, k)| q * k).sum::<f32>();
            let weights: Vec<f32> = (0..tokens).map(|key| (score(key) / (head as f32).sqrt()).exp()).collect();
            let mixed = |at: usize| (0..tokens).map(|key| weights[key] * part(key, 2, column)[at]).sum::<f32>();
            expected.extend((0..head).map(|at| mixed(at) / weights.iter().sum::<f32>()));
        }
        let mut attended = vec![0.0; tokens * width];
        attention::attend(&rows, &shape, &mut attended);
        prop_assert!(largest_difference(&attended, &expected) < 1e-3);
        Ok(())
    });
}

#[test]
fn gelu_follows_the_normal_distribution() {
    check(-12.0..12.0f32, |value| {
        let density = |step: i32| (-0.5 * (f64::from(value) * (f64::from(step) + 0.5) / 2000.0).powi(2)).exp();
        let integral = (0..2000).map(density).sum::<f64>() * f64::from(value) / 2000.0;
        let expected = value * (0.5 + integral / std::f64::consts::TAU.sqrt()) as f32;
        let mut values = [value; 32];
        float::gelu(&mut values);
        prop_assert!(largest_difference(&values, &[expected; 32]) < 2e-4);
        Ok(())
    });
}

#[test]
fn add_norm_standardises_the_sum() {
    check((1..6usize, any::<u32>()), |(groups, seed)| {
        let width = groups * 16;
        let (mut rows, update) = (noise(width, seed), noise(width, !seed));
        let norm = Norm { gain: noise(width, 1), bias: noise(width, 2) };
        let sums: Vec<f32> = rows.iter().zip(&update).map(|(row, update)| row + update).collect();
        let mean = sums.iter().sum::<f32>() / width as f32;
        let spread = (sums.iter().map(|sum| (sum - mean).powi(2)).sum::<f32>() / width as f32 + 0.01).sqrt();
        let expected: Vec<f32> =
            (0..width).map(|at| (sums[at] - mean) / spread * norm.gain[at] + norm.bias[at]).collect();
        float::add_norm(&mut rows, &update, &norm, 0.01);
        prop_assert!(largest_difference(&rows, &expected) < 1e-5);
        Ok(())
    });
}
