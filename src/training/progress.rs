//! Reports a run's progress as lines, which read as well in a log as on a terminal.

use std::time::{Duration, Instant};

use indicatif::HumanDuration;

const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const FEWEST_LINES: usize = 20;

pub struct Progress {
    total_steps: usize,
    started: Instant,
    steps_since_start: usize,
    last_line: Instant,
    losses: Vec<f32>,
    tokens: usize,
}

impl Progress {
    pub fn new(total_steps: usize) -> Self {
        let now = Instant::now();
        Self { total_steps, started: now, steps_since_start: 0, last_line: now, losses: Vec::new(), tokens: 0 }
    }

    pub fn record(&mut self, steps_done: usize, loss: f32, tokens: usize) {
        self.steps_since_start += 1;
        self.losses.push(loss);
        self.tokens += tokens;
        let silence = self.last_line.elapsed();
        if silence < LONGEST_SILENCE
            && self.losses.len() < self.total_steps / FEWEST_LINES
            && steps_done < self.total_steps
        {
            return;
        }
        let left =
            self.started.elapsed().mul_f64((self.total_steps - steps_done) as f64 / self.steps_since_start as f64);
        eprintln!(
            "step {steps_done}/{}, loss {:.4}, {:.0} tokens/s, {} left",
            self.total_steps,
            self.losses.iter().sum::<f32>() / self.losses.len() as f32,
            self.tokens as f64 / silence.as_secs_f64(),
            HumanDuration(left),
        );
        (self.last_line, self.losses, self.tokens) = (Instant::now(), Vec::new(), 0);
    }
}
