//! One file on its way through the reader and the model. It lives as long as the page, and is never stored.

use std::collections::BTreeMap;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::Reading;
use crate::batch::{ImportError, MAX_FILE_BYTES, Message, Options, Skipped};
use crate::listing::Row;
use crate::summary::Summary;
use crate::web::page::model::{Worker, parse, start_pool, start_reader};

const REDRAW_EVERY: Duration = Duration::from_millis(400);
/// Enough to keep every worker of the pool busy.
const CALLS_AT_ONCE: usize = 8;

#[derive(Clone, PartialEq)]
pub enum Stage {
    NoFile,
    Opening,
    Refused(ImportError),
    Analysing,
    Cancelled,
    Done,
    /// A worker could not start, or stopped.
    Failed,
}

#[derive(Clone, Copy)]
pub struct Job {
    pub file: RwSignal<Option<File>, LocalStorage>,
    /// The file that the rows came from. They stay until another has been read, so a wrong drop loses nothing.
    pub source: RwSignal<Option<File>, LocalStorage>,
    pub options: RwSignal<Options>,
    pub stage: RwSignal<Stage>,
    pub skipped: RwSignal<BTreeMap<Skipped, usize>>,
    /// These change too often to be signals: views follow `done` instead.
    pub rows: StoredValue<Vec<Row>>,
    pub summary: StoredValue<Summary>,
    pub done: RwSignal<usize>,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    /// Goes up whenever work is abandoned, so that its late replies are ignored.
    turn: StoredValue<u32>,
}

impl Job {
    pub fn new() -> Self {
        Self {
            file: RwSignal::new_local(None),
            source: RwSignal::new_local(None),
            options: RwSignal::default(),
            stage: RwSignal::new(Stage::NoFile),
            skipped: RwSignal::default(),
            rows: StoredValue::default(),
            summary: StoredValue::default(),
            done: RwSignal::new(0),
            worker: StoredValue::new_local(None),
            turn: StoredValue::new(0),
        }
    }

    pub fn open(self, file: File) {
        self.file.set(Some(file));
        self.reopen(|options| *options = Options::default());
    }

    /// Reads the file again with other options. Messages that come out the same keep their results.
    pub fn reopen(self, change: impl FnOnce(&mut Options)) {
        let Some(file) = self.file.get_untracked() else { return };
        self.options.update(change);
        if file.size() > MAX_FILE_BYTES as f64 {
            return self.end(Stage::Refused(ImportError::TooLarge));
        }
        self.end(Stage::Opening);
        self.run(async move |turn| {
            let reader = self.adopt(turn, start_reader(&file).await?)?;
            let options = serde_json::to_string(&self.options.get_untracked()).map_err(JsError::from)?;
            let outcome: Result<_, ImportError> = parse(reader.read_file(&file.name(), &options).await)?;
            let mut rows: Vec<Row> = Vec::new();
            while let messages = parse::<Vec<Message>>(reader.take().await)?
                && !messages.is_empty()
            {
                rows.extend(messages.into_iter().map(Row::from));
            }
            match outcome {
                Ok(skipped) => {
                    self.take_rows(rows);
                    self.source.set(Some(file));
                    self.skipped.set(skipped);
                    self.resume();
                }
                Err(error) => self.end(Stage::Refused(error)),
            }
            Ok(())
        });
    }

    fn take_rows(self, mut rows: Vec<Row>) {
        let mut summary = Summary::default();
        for (row, old) in rows.iter_mut().zip(std::mem::take(&mut *self.rows.write_value())) {
            row.reading = old.reading.filter(|_| old.message.text == row.message.text);
            row.reading.iter().for_each(|reading| summary.add(&row.message, reading));
        }
        self.rows.set_value(rows);
        self.summary.set_value(summary);
    }

    /// Analyses the rows that have no result yet, on workers of their own, so that typing stays quick meanwhile.
    pub fn resume(self) {
        let total = self.rows.read_value().len();
        if self.source.get_untracked() != self.file.get_untracked() {
            return self.reopen(|_| ());
        } else if self.count() == total {
            return self.end(Stage::Done);
        }
        self.end(Stage::Analysing);
        self.redraw(self.turn.get_value());
        self.run(async move |turn| {
            let pool = self.adopt(turn, start_pool(total - self.count()).await?)?;
            let next = std::rc::Rc::new(std::cell::Cell::new(0));
            for (pool, next) in std::iter::repeat_n((pool, next), CALLS_AT_ONCE) {
                self.run(async move |_| {
                    while let index = next.replace(next.get() + 1)
                        && index < total
                        && self.turn.get_value() == turn
                    {
                        let unread = self
                            .rows
                            .with_value(|rows| rows[index].reading.is_none().then(|| rows[index].message.text.clone()));
                        if let Some(text) = unread {
                            self.record(turn, index, parse(pool.read(&text).await)?);
                        }
                    }
                    Ok(())
                });
            }
            Ok(())
        });
    }

    fn record(self, turn: u32, index: usize, reading: Reading) {
        if self.turn.get_value() == turn {
            self.summary.write_value().add(&self.rows.read_value()[index].message, &reading);
            self.rows.write_value()[index].reading = Some(reading);
            if self.count() == self.rows.read_value().len() {
                self.end(Stage::Done);
            }
        }
    }

    /// Stops whatever is running, and keeps the results so far.
    pub fn end(self, stage: Stage) {
        *self.turn.write_value() += 1;
        self.worker.write_value().take().inspect(|worker| worker.close());
        self.done.set(self.count());
        self.stage.set(stage);
    }

    fn count(self) -> usize {
        self.summary.read_value().counts.iter().sum()
    }

    fn redraw(self, turn: u32) {
        if self.turn.get_value() == turn {
            self.done.set(self.count());
            set_timeout(move || self.redraw(turn), REDRAW_EVERY);
        }
    }

    /// Makes a worker the one that [`Self::end`] closes, unless its work was abandoned while it started.
    fn adopt(self, turn: u32, worker: JsValue) -> Result<Worker, JsValue> {
        let worker: Worker = worker.unchecked_into();
        if self.turn.get_value() != turn {
            worker.close();
            return Err(JsValue::NULL);
        }
        self.worker.set_value(Some(worker.clone()));
        Ok(worker)
    }

    fn run(self, work: impl AsyncFnOnce(u32) -> Result<(), JsValue> + 'static) {
        let turn = self.turn.get_value();
        spawn_local(async move {
            if let Err(error) = work(turn).await
                && self.turn.get_value() == turn
            {
                web_sys::console::error_1(&error);
                self.end(Stage::Failed);
            }
        });
    }
}
