//! Attention and its gradient. The weights are computed again for the gradient, which is cheaper than keeping them.

use burn::tensor::Tensor;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::operation::operation;
use crate::model::Shape;
use crate::model::cpu::attention::{Block, Lanes, attend, from_lanes, multiply, to_lanes, zeros};

pub fn attention(query_key_value: Tensor<2>, shape: Shape, lengths: Vec<usize>) -> Tensor<2> {
    let width = shape.width;
    operation([query_key_value], |[input]| {
        let output = for_each_window(&lengths, width, |start, output| {
            attend(&input[start * 3 * width..][..3 * output.len()], &shape, output);
        });
        (output, move |gradient: &[f32]| {
            [for_each_window(&lengths, 3 * width, |start, result| {
                let input = &input[start * 3 * width..][..result.len()];
                let gradient = &gradient[start * width..][..result.len() / 3];
                dispatch!(Level::new(), simd => backward(simd, input, gradient, &shape, result));
            })]
        })
    })
}

/// Fills each window's rows in parallel, given the index of its first row.
fn for_each_window(lengths: &[usize], columns: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Vec<f32> {
    let mut rows = vec![0.0; lengths.iter().sum::<usize>() * columns];
    let (mut rest, mut start) = (rows.as_mut_slice(), 0);
    let mut windows = Vec::new();
    for length in lengths {
        windows.extend(rest.split_off_mut(..length * columns).map(|window| (start, window)));
        start += length;
    }
    windows.into_par_iter().with_max_len(1).for_each(|(start, window)| fill(start, window));
    rows
}

#[inline(always)]
fn backward<S: Simd>(simd: S, input: &[f32], gradient: &[f32], shape: &Shape, result: &mut [f32]) {
    let (width, head_width, tokens) = (shape.width, shape.head_width(), gradient.len() / shape.width);
    let size = Block::<S>::QUERIES;
    let mut block = Block::new(simd, tokens, shape);
    let (mut by_dimension, mut by_query) = (zeros(simd, head_width), zeros(simd, size));
    let (mut of_scores, mut by_key) = (zeros(simd, tokens), zeros(simd, tokens));
    let mut flat = vec![0.0; tokens * size];
    for column in (0..width).step_by(head_width) {
        block.load_head(input, column);
        for first in (0..tokens).step_by(size) {
            let (queries, gradient) = (&input[first * 3 * width + column..], &gradient[first * width + column..]);
            let shares = block.weigh(queries);
            to_lanes::<S>(gradient, width, 1.0, &mut by_dimension);
            multiply(simd, &block.values, (head_width, 1), &by_dimension, &mut of_scores);
            softmax_gradient(simd, &mut block.weights, shares, 1.0 / (head_width as f32).sqrt(), &mut of_scores);
            multiply(simd, &block.keys, (1, head_width), &of_scores, &mut by_dimension);
            from_lanes::<S>(&by_dimension, &mut result[first * 3 * width + column..], 3 * width);

            // Keys and values sum over the queries, so here the lanes run along a head.
            let by_query = &mut by_query[..size.min(tokens - first)];
            for (part, factors, rows, stride) in
                [(1, &of_scores, queries, 3 * width), (2, &block.weights, gradient, width)]
            {
                for (vector, flat) in factors.as_flattened().iter().zip(flat.chunks_exact_mut(S::f32s::LEN)) {
                    vector.store_slice(flat);
                }
                for offset in (0..head_width).step_by(size) {
                    let run = offset..head_width.min(offset + size);
                    for (lanes, row) in by_query.iter_mut().zip(rows.chunks(stride)) {
                        for (vector, values) in lanes.iter_mut().zip(row[run.clone()].chunks(S::f32s::LEN)) {
                            vector.as_mut_slice()[..values.len()].copy_from_slice(values);
                        }
                    }
                    multiply(simd, &flat, (size, 1), by_query, &mut by_key);
                    for (row, sums) in result.chunks_exact_mut(3 * width).zip(&by_key) {
                        add(simd, &mut row[part * width + column..][run.clone()], sums);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, totals: &mut [f32], terms: &Lanes<S>) {
    for (totals, &terms) in totals.chunks_mut(S::f32s::LEN).zip(terms) {
        if totals.len() == S::f32s::LEN {
            (S::f32s::from_slice(simd, totals) + terms).store_slice(totals);
        } else {
            totals.iter_mut().zip(terms.as_slice()).for_each(|(total, term)| *total += term);
        }
    }
}

/// Normalises `weights`, and turns the gradient of the weights into that of the scores before scaling.
#[inline(always)]
fn softmax_gradient<S: Simd>(
    simd: S,
    weights: &mut [Lanes<S>],
    shares: Lanes<S>,
    scale: f32,
    gradient: &mut [Lanes<S>],
) {
    for (half, share) in shares.into_iter().enumerate() {
        let mut mean = S::f32s::splat(simd, 0.0);
        for (weights, gradient) in weights.iter_mut().zip(&*gradient) {
            weights[half] *= share;
            mean += weights[half] * gradient[half];
        }
        for (weights, gradient) in weights.iter().zip(&mut *gradient) {
            gradient[half] = (gradient[half] - mean) * weights[half] * scale;
        }
    }
}
